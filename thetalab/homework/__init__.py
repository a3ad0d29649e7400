"""Checks of the functions that students write, and the worksheet's questions."""
