"""Agreement on syntax: attachment scores, Parseval, and Skjærholt's (2014) tree alpha. Punctuation counts."""
