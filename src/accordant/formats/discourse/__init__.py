"""Discourse trees and segmentations."""
