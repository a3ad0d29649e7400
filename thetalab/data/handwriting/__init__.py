"""Drawings and pictures in, the 400 numbers of an MNIST-like digit out. docs/handwriting.md has the method.

1. Photo to ink: `pictures`, `paper` and `ink`. The `pad` knows its ink already.
2. Ink to digits: `marks`, `lines`, `grouping` and `judge`, which give a `writing`.
3. Framing: `framing`.
"""
