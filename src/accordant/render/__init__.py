"""A Result as terminal text, JSON, tables or HTML. Computes nothing."""
