"""This package turns drawings and pictures into the 400 numbers of MNIST-like digits.

The stages are photo to ink (`paper`, `ink`), ink to digits (`lines`, `grouping`, `judge`, `writing`), and `framing`.
A mark is some inked pixels. The lead is the mark of a photo that is most like a digit. The judge is a small network,
and a reading is a mark with what the judge takes it for. A ruling is a long straight line, such as ruled paper has.
"""
