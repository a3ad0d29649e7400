"""Forward: what each layer computes, one line of numpy at a time."""
