"""Backward: how the weights are found, by the gradient and by backpropagation."""
