"""Sorting pieces of ink into lines of writing, which may run uphill or downhill."""

import numpy as np

from thetalab.data.handwriting.pieces import Piece, gap, usual_height

SLOPES = np.linspace(-0.6, 0.6, 49)
BODY = 0.45  # A piece of this share of the usual height can start a line. A lower one joins a line or is left out.
SMALLEST = 0.22  # Of the usual height, for a line of smaller writing.


def find_lines(pieces: list[Piece], height: float) -> list[list[Piece]]:
    """The pieces of each line, with the top line first. What is left over may be a line of smaller writing."""
    lines, slope = _lines(pieces, height)
    taken = {piece for line in lines for piece in line}
    if rest := [piece for piece in pieces if piece not in taken and piece.height > max(SMALLEST * height, 10)]:
        lines += [line for line in _lines(rest, usual_height(rest))[0] if len(line) > 1]
    return sorted(lines, key=lambda line: float(np.median([_level(piece, slope) for piece in line])))


def _level(piece: Piece, slope: float) -> float:
    return piece.centre[1] - slope * piece.centre[0]


def _lines(pieces: list[Piece], height: float) -> tuple[list[list[Piece]], float]:
    """The lines of digits of about this height, and their slope."""
    bodies = sorted((piece for piece in pieces if piece.height >= BODY * height), key=lambda piece: piece.centre)
    if not bodies:
        return [], 0
    slope = _slope(bodies, height)

    def miss(piece: Piece, line: list[Piece]) -> float:
        """How far the piece is above or below the line's end, in heights."""
        last = line[-3:]
        middle = sum(_level(other, slope) * other.height for other in last) / sum(other.height for other in last)
        return abs(_level(piece, slope) - middle) / max(0.9 * height, *(other.height for other in (piece, *last)))

    lines: list[list[Piece]] = []
    for body in bodies:
        nearest = min(lines, key=lambda line: miss(body, line), default=None)
        if nearest and miss(body, nearest) < 0.65:
            nearest.append(body)
        else:
            lines.append([body])
    for line in [line for line in lines if len(line) < 3 and max(body.height for body in line) < 0.75 * height]:
        # The upper loop of an 8 may have begun a line of its own.
        others = (other for other in lines if other is not line)
        if beside := [other for other in others if min(gap(line[0], body, height) for body in other) < 0.12 * height]:
            beside[0] += line
            lines.remove(line)
    homes = {body: line for line in lines for body in line}
    reach = 0.35 * height
    for piece in sorted((piece for piece in pieces if piece not in homes), key=lambda piece: -piece.size):
        gaps = {other: gap(piece, other, reach) for other in homes}
        if gaps[other := min(gaps, key=gaps.__getitem__)] <= reach:
            homes[other].append(piece)
            if piece.size > 0.2 * height:
                homes[piece] = homes[other]
    return lines, slope


def tilt_of(line: list[Piece]) -> float:
    """The angle by which a line runs downhill. Fewer than three digits do not tell."""
    height = usual_height(line)
    x, y = np.transpose([piece.centre for piece in line if piece.height > 0.6 * height])
    return float(np.arctan(np.polyfit(x, y, 1)[0])) if len(x) > 2 and np.ptp(x) > height else 0.0


def _slope(bodies: list[Piece], height: float) -> float:
    """The slope at which most neighbours are level with each other. In doubt, it is 0."""
    centres = np.array([body.centre for body in bodies]) / height
    across, down = (centres[:, None] - centres).T
    near = (across > 0.3) & (across < 8) & (np.abs(down) < 0.6 * across + 0.5)
    level = np.exp(-(((down[near] - SLOPES[:, None] * across[near]) / 0.3) ** 2))
    return float(SLOPES[((level @ (1 / (2 + across[near])) + 0.1) * (1 - np.abs(SLOPES))).argmax()])
