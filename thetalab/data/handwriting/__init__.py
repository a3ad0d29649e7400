"""Drawings and pictures in, the 400 numbers of an MNIST-like digit out. docs/handwriting.md has the method."""
