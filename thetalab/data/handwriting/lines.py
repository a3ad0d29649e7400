"""This sorts marks into lines of writing, which may run uphill or downhill. Pictures and the pad share it."""

from dataclasses import replace

import numpy as np

from thetalab.data.handwriting.grouping import CRUMB, REACH, group
from thetalab.data.handwriting.judge import Reading, judge
from thetalab.data.handwriting.marks import Mark, gap, usual_height

# Lengths are in heights of a digit.
SLOPES = np.linspace(-0.6, 0.6, 49)  # Up to 31° each way.
NEIGHBOURS = 0.3, 8  # Marks tell the slope if they are between these distances apart,
LEVEL = 0.3  # and about this near to level with each other.
BODY, SIGN = 0.45, 2  # A mark as tall as BODY can start a line. A lower one may join a line within SIGN of it.
MISS = 0.65  # A mark further above or below a line's end is no part of that line.
TILTED = 0.1  # In radians. The digits of a line that slants more may be turned with it.


def arrange(marks: list[Mark], height: float, cutting: bool, alone: float = 1.0) -> list[list[Reading]]:
    """Return a reading of each digit, letter or sign, line by line, where most are about `height` tall.

    `cutting` lets a mark be several digits. `alone` is the log odds, beforehand, that there is only one digit.
    """
    lines, slope = _lines(marks, height)
    if rest := [m for m in marks if m.height > max(CRUMB * height, 10) and not any(m in line for line in lines)]:
        lines += [line for line in _lines(rest, usual_height(rest))[0] if len(line) > 1]  # This is smaller writing.
    lines.sort(key=lambda line: np.median([_level(mark, slope) for mark in line]))
    return [_upright(group(line, cutting, alone if len(lines) == 1 else 0), np.arctan(slope)) for line in lines]


def _lines(marks: list[Mark], height: float) -> tuple[list[list[Mark]], float]:
    """Return the marks sorted into lines of digits of about this height, and the slope of those lines."""
    bodies = sorted((mark for mark in marks if mark.height >= BODY * height), key=lambda mark: mark.centre)
    slope = _slope(bodies, height)

    def miss(mark: Mark, others: list[Mark]) -> float:
        middle = sum(_level(other, slope) * other.height for other in others) / sum(other.height for other in others)
        return abs(_level(mark, slope) - middle) / max(0.9 * height, *(other.height for other in (mark, *others)))

    lines: list[list[Mark]] = []
    for body in bodies:
        nearest = min(lines, key=lambda line: miss(body, line[-3:]), default=None)
        if nearest and miss(body, nearest[-3:]) < MISS:
            nearest.append(body)
        else:
            lines.append([body])
    homes = {body: line for line in lines for body in line}
    for mark in (mark for mark in marks if mark not in homes):
        gaps = {body: gap(mark, body, REACH * height) / height for body in bodies}
        body = min(gaps, key=gaps.__getitem__)
        if gaps[body] < REACH or (gaps[body] < SIGN and miss(mark, [body]) < MISS):  # It is a part, or a sign.
            homes[body].append(mark)
    return lines, slope


def _level(mark: Mark, slope: float) -> float:
    return mark.centre[1] - slope * mark.centre[0]


def _slope(bodies: list[Mark], height: float) -> float:
    """Return the slope at which most neighbouring marks line up, the nearest counting most. In doubt, return 0."""
    centres = np.array([body.centre for body in bodies]) / height
    across, down = (centres[:, None] - centres).T
    near = (across > NEIGHBOURS[0]) & (across < NEIGHBOURS[1]) & (np.abs(down) < SLOPES[-1] * across + MISS)
    level = np.exp(-(((down[near] - SLOPES[:, None] * across[near]) / LEVEL) ** 2))
    return float(SLOPES[((level @ (1 / (2 + across[near])) + 0.1) * (1 - np.abs(SLOPES))).argmax()])


def _upright(line: list[Reading], tilt: float) -> list[Reading]:
    """Return a slanted line's readings with its digits turned by `tilt`, if the judge then doubts them less."""
    if len(line) > 2 and abs(tilt) > TILTED:
        turned = judge([reading.mark.turned(tilt) for reading in line])
        if sum(reading.doubt for reading in turned) < sum(reading.doubt for reading in line):
            return [replace(b, mark=a.mark, cut=a.cut, tilt=tilt) for a, b in zip(line, turned, strict=True)]
    return line
