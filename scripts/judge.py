"""Trains "judge", which tells a digit from a letter, from two digits that touch, and from anything else."""

from collections.abc import Callable, Iterator

import numpy as np

from nncore import Array, Network, one_hot, random_network
from scripts.generators import others
from scripts.generators.distortions import distort
from scripts.generators.photos import Rng
from scripts.generators.strokes import FORMS
from scripts.wide import descend
from thetalab.data.digits import PIXELS, shrink
from thetalab.data.handwriting.framing import frame_stack
from thetalab.data.handwriting.judge import KIND, LETTER, OTHER, PAIR

SIZES = (PIXELS, 256, 128, PAIR + 1)
STEPS = 32_000
BATCH = 128
RATE = 0.003
DECAY = 0.05
EXAMPLES = 1000  # For each share of a source.
# Real hands would otherwise write nothing but digits. Mirrored, a 3 is an E and a 9 a P; on its side, a 3 is an m.
MIRRORED, ON_ITS_SIDE = (3, 7, 9), (1, 3, 6, 8, 9)

type Example = tuple[Array, int]


def train_judge(images: Array, labels: Array, steps: int = STEPS, examples: int = EXAMPLES, seed: int = 0) -> Network:
    """The judge, from uint8 images (m, 28, 28) of digits and from marks that a program makes."""
    rng = np.random.default_rng(seed)
    pool, y = framed_examples(images, labels, examples, rng)
    Y = one_hot(y, SIZES[-1]).astype(np.float32)

    def batches() -> Iterator[tuple[Array, Array, float]]:
        for step in range(steps):
            batch = rng.integers(len(pool), size=BATCH)
            yield shrink(distort(pool[batch], rng, strength=0.8)), Y[batch], step / steps

    return descend(random_network(SIZES, rng, 1.0, *KIND), batches(), RATE, DECAY)


def framed_examples(images: Array, labels: Array, examples: int, rng: Rng) -> tuple[Array, Array]:
    """Images (n, 28, 28) of every kind of mark, framed as a picture's are, and their classes."""
    made = [source() for source, share in _sources(images, labels, rng) for _ in range(share * examples)]
    return np.array([frame_stack(_worn(ink, rng)[None])[0] for ink, _ in made]), np.array([y for _, y in made])


def _sources(images: Array, labels: Array, rng: Rng) -> list[tuple[Callable[[], Example], int]]:
    """What makes each kind of example, and its share of them all."""

    def real(among: tuple[int, ...] = tuple(FORMS)) -> Example:
        i = rng.choice(np.flatnonzero(np.isin(labels, among)))
        return others.cropped(images[i] / 255), labels[i]

    def written() -> Example:
        digit = int(rng.integers(10))
        return others.written(rng.choice(FORMS[digit]), rng, rng.uniform(0.8, 1.35)), digit

    def printed() -> Example:
        digit = int(rng.integers(10))
        return others.printed(str(digit), rng), digit

    def pair() -> Example:
        hand = real if rng.random() < 0.5 else written
        return others.side_by_side([hand()[0] for _ in range(rng.choice([2, 2, 2, 3]))], rng), PAIR

    def word() -> Example:
        in_print, length = rng.random() < 0.5, rng.integers(2, 5)
        if in_print:
            return others.printed("".join(rng.choice(list(others.PRINTED_LETTERS + "oils"), length)), rng), LETTER
        return others.side_by_side([others.handwritten(others.LETTERS, rng) for _ in range(length)], rng), LETTER

    return [
        (real, 14),
        (written, 12),
        (printed, 2),
        (pair, 5),
        (word, 2),
        (lambda: (others.handwritten(others.LETTERS, rng), LETTER), 9),
        (lambda: (others.printed(rng.choice(list(others.PRINTED_LETTERS)), rng), LETTER), 4),
        (lambda: (real(MIRRORED)[0][:, ::-1], LETTER), 1),
        (lambda: (np.rot90(real(ON_ITS_SIDE)[0], rng.choice([1, 3])), OTHER), 1),
        (lambda: (others.handwritten(others.SIGNS, rng), OTHER), 5),
        (lambda: (others.printed(rng.choice(list(others.PRINTED_SIGNS)), rng), OTHER), 1),
        (lambda: (others.shape(rng), OTHER), 2),
        (lambda: (others.clutter(rng), OTHER), 4),
    ]


def _worn(ink: Array, rng: Rng) -> Array:
    """Now and then, the ink with the gap that a ruling or a dry pen leaves, or with a scrap of a ruling on it."""
    worn, luck, row = ink.copy(), rng.random(), rng.integers(len(ink))
    if luck < 0.12 and len(ink) > 15:
        worn[row : row + len(ink) // 12] = 0
    elif luck < 0.18:
        column = rng.choice(np.flatnonzero(ink[row] == ink[row].max()))
        worn[row, max(column - len(ink) // 7, 0) : column + len(ink) // 7] = 1
    return worn
