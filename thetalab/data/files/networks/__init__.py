"""This package turns a file's arrays into a user's model, in four steps that `reader` takes in this order.

1. Find the chains of layers that the arrays may be: `keras_config`, `named` and `loose`, or `live` for an object.
2. Fold each `chain` into Θ matrices.
3. Work out the `conventions` that the file leaves unsaid, by `inference` from the digits, and look for `doubts`.
4. Account for the `leftovers`: an array is used, is known to be harmless, or is the cause of a refusal.
"""
