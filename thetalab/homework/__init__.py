"""This package checks the functions that students write, and makes the worksheet's questions and the notebooks."""
