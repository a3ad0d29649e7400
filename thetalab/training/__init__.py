"""Runs of training, in slices of time, so that a page can answer between them."""
