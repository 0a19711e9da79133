"""Frozen, validated annotation data."""
