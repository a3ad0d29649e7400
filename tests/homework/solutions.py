"""The notebooks in students/, each in one student's manner. Their functions are right, and marked by kind."""

import re
from pathlib import Path

SOURCES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("students/*.txt"))}
SOLUTIONS = {
    f"{student}.{function}": name
    for student, source in SOURCES.items()
    for function, name in re.findall(r"^def (\w+).*# as (\w+)$", source, re.MULTILINE)
}


def source_of(solution):
    student, function = solution.split(".")
    return re.search(rf"^def {function}\(.*\n( .*\n)+", SOURCES[student], re.MULTILINE)[0]


def notebook(student, *cells):
    """The variables of the student's notebook, after these further cells."""
    names = {}
    for cell in (SOURCES[student], *cells):
        exec(cell, names)
    return names


def function_of(solution, *cells):
    student, function = solution.split(".")
    return notebook(student, *cells)[function]


def edited(solution, old, new):
    """The solution's cell with one thing replaced."""
    assert old in source_of(solution)
    return source_of(solution).replace(old, new)
