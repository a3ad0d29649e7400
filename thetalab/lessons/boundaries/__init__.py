"""Boundaries: straight lines, hand-made features and a network's learned ones, on the same points."""
