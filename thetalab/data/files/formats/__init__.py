"""Bytes to named arrays: `containers` tells the format, and each format has a module. No code in a file ever runs."""
