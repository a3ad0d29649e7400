"""Digits: an image is a vector, and a label is one too."""
