"""Train: one classifier, then all ten with λ as a slider, then the network."""
