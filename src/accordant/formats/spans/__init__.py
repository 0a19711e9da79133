"""Labelled spans. Every reader gives offsets in code points."""
