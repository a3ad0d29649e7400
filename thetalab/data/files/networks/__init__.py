"""Named arrays to a `Network`: which of them are its layers, and in which conventions."""
