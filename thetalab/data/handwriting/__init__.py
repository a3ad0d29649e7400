"""Drawings and pictures in, the 400 numbers of an MNIST-like digit out. docs/handwriting.md has the method.

The stages are photo to ink (`paper`, `ink`), ink to digits (`lines`, `grouping`, `judge`, `writing`), and `framing`.
"""
