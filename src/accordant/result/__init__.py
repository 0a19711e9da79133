"""What a task finds: scores, patterns, disagreements and the drawings that show them."""
