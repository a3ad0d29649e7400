"""This package holds the digits and the models, and reads the files and pictures that users bring."""
