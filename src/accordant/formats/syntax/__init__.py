"""Syntax trees. A file is first cut into sentences, which are parsed only when they are compared."""
