"""This reads bytes as named arrays. `containers` tells the format, and each has a module. No file's code runs."""
