"""Gates: a neuron is a logic gate, and two layers compute XNOR."""
