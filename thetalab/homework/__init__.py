"""Checks of students’ functions, and worksheet questions."""
