"""Agreement on RST trees.

Every measure compares spans of words, so trees over different segmentations compare. Trees stay as annotated,
except for Parseval. Nothing recurses on depth, and nothing lists all spans.
"""
