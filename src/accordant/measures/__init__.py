"""One package a task: model to tallies and disagreements."""
