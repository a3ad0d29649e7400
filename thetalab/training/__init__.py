"""Training runs in slices of time, so that a page can answer between them."""
