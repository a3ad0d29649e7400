"""Digits written by a program, in the many forms that people use and MNIST's American writers seldom did.

A form is strokes separated by "|". A stroke is smooth curves that meet at corners, ";". A curve passes through
points "xy", one figure for each: x runs from 0 to 9 rightwards and y from 0 to 9 downwards.
"""

import numpy as np
from scipy.interpolate import make_interp_spline

from nncore import Array
from thetalab.data.digits import MNIST_SIDE
from thetalab.data.handwriting.framing import frame_stack
from thetalab.data.handwriting.pad import trace

SIZE = 80

FORMS = {
    0: [
        "40 12 05 18 49 88 95 82 40",
        "50 12 06 39 77 93 60 31",
        "30 04 18 49 87 93 71",
        "40 11 03 06 18 49 88 96 93 81 40",
        "40 11 04 18 49 88 94 81 40 | 44 45",
        "40 11 04 18 49 88 94 81 40 | 81 18",
        "00 09; 99; 90; 00",
    ],
    1: [
        "50 59",
        "32 50; 59",
        "13 42 60; 69",
        "05 43 70; 69",
        "04 80; 79",
        "06 60; 79",
        "22 50; 59 | 19 99",
        "14 50; 59 | 29 89",
        "21 41 50; 59 | 19 99",
        "20 50; 59 | 19 99",
    ],
    2: [
        "12 30 70 82 55 09; 99",
        "12 40 82 66 29 08 27 68 99",
        "11 50 72 46 19; 48 98",
        "10 80; 19; 99",
        "23 11 40 71 74 47 09; 38 69 98",
        "10 60 72 65 25 17 19; 99",
        "00 90; 94; 04; 09; 99",
    ],
    3: [
        "11 40 81 73 34; 75 97 69 18",
        "10 80; 34; 74 97 59 08",
        "12 30 60 72 44; 85 88 49 17",
        "20 60 72 24; 65 77 49 09",
        "11 50 82 54; 86 78 39 07",
        "00 90; 99; 09 | 24 94",
    ],
    4: [
        "60 06; 96 | 60 69",
        "70 06; 96 | 70 79",
        "40 06; 96 | 63 69",
        "30 15; 95 | 72 69",
        "10 15; 85 | 80 89",
        "10 05; 95 | 70 79",
        "10 16; 76 | 73 79",
        "10 04 35 74 | 80 79",
        "50 23 06; 96 | 64 59",
        "20 14; 84; 89",
        "69 60; 05; 95",
        "60 06; 96 | 60 69 | 49 89",
        "20 16; 96 | 54 59",
    ],
    5: [
        "80 20; 14; 53 86 69 08",
        "90 20; 24; 64 86 78 49 18",
        "20 14; 54 76 59 07 | 20 90",
        "80 30 12 34 75 88 49 08",
        "31 24; 65 67 39 08 | 31 90",
        "90 10; 13; 63 95 88 49 18",
        "90 00; 04; 94; 99; 09",
    ],
    6: [
        "70 32 06 29 78 86 54 16",
        "81 50 12 06 39 88 85 44 06",
        "50 23 17 49 87 65 36 38",
        "60 15 18 59 87 65 15",
        "20 04 18 59 97 75 46 49",
        "80 31 05 28 69 97 75 35 17",
        "90 00; 09; 99; 94; 04",
    ],
    7: [
        "00 90; 39",
        "00 90; 54 49",
        "02 00; 90; 49",
        "10 80; 79",
        "03 10; 80; 79",
        "00 80; 39 | 25 95",
        "10 80; 59 | 35 95",
        "01 70; 69 | 24 94",
        "02 10; 80; 39 | 15 85",
        "01 20 51 80; 29 | 15 94",
    ],
    8: [
        "71 40 12 44 87 59 17 44 71",
        "40 11 23 54 83 71 40 | 54 15 08 49 98 85 54",
        "50 21 34 66 59 18 26 63 80",
        "50 22 54 72 50 | 54 16 29 79 86 54",
        "81 40 02 45 77 49 27 54 91",
        "44 12 11 40 81 82 44 16 08 49 98 86 44",
        "00 90; 99; 09; 00 | 04 94",
    ],
    9: [
        "81 40 02 34 82; 80; 79",
        "81 40 12 34 73 81; 85 68 39 08",
        "82 50 11 14 55 83; 86 69 18",
        "71 40 12 24 63 81; 49",
        "83 45 03 30 81 84 39",
        "70 21 13 44 71; 76 69 29 17",
        "84 24 02 30 71 84 89",
        "93 75 45 13 11 40 81 94 77 29",
        "93 55 13 11 50 81 94 88 49 18",
        "71 40 12 14 45 73; 71; 86 78 49 17",
        "94 04; 00; 90; 99; 09",
    ],
}


def write_digits(each: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """`each` images of every digit, framed as drawings are, (10·each, 28, 28), and their labels."""
    labels = np.repeat(list(FORMS), each)
    images = np.empty((len(labels), MNIST_SIDE, MNIST_SIDE), np.float32)
    for i, label in enumerate(labels):
        ink = trace(write(rng.choice(FORMS[label]), rng), SIZE, radius=int(rng.integers(1, 6)))
        images[i] = frame_stack(ink[None].astype(np.float32))[0]
    return images, labels


def write(form: str, rng: np.random.Generator) -> list[list[list[int]]]:
    """The form as one unsteady hand might write it: strokes of (x, y) points in a square of SIZE."""
    wobble = rng.normal(0, rng.uniform(0.15, 0.45), (10, 10, 2))  # One for each point, so strokes that meet still do.
    shape = np.array([[rng.uniform(0.42, 0.95), rng.normal(0, 0.06)], [rng.normal(-0.06, 0.12), 1]])
    tremor = rng.choice([0, 0.1])  # A mouse is shakier than a pen.
    strokes = []
    for stroke in form.split("|"):
        path: list[Array] = []
        for curve in stroke.split(";"):
            knots = [np.array([int(x), int(y)]) + wobble[int(x), int(y)] for x, y in map(tuple, curve.split())]
            path.extend(_smooth(np.array(path[-1:] + knots), rng))
        points = np.array(path) + rng.normal(0, tremor, (len(path), 2))
        strokes.append(np.rint((points - 4.5) @ shape * SIZE / 13 + SIZE / 2).astype(int).tolist())
    return strokes


def _smooth(points: Array, rng: np.random.Generator) -> Array:
    """A spline through the points. Between just two, it is a line that bows a little."""
    if len(points) == 2:
        bow = rng.normal(0, 0.025 * np.linalg.norm(points[1] - points[0]), 2)
        points = np.array([points[0], points.mean(axis=0) + bow, points[1]])
    n = len(points)
    return make_interp_spline(np.arange(n), points, k=2)(np.linspace(0, n - 1, 5 * n))
