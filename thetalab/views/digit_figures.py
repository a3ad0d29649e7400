"""Pictures of digits: many as one sprite, one large, and one unrolled into its vector."""

from collections.abc import Sequence

from nncore import Array
from thetalab.data.digits import PIXELS, SIDE
from thetalab.views import raster, svg
from thetalab.views.text import fixed, sub


def sprite(images: Array, columns: int, buttons: Sequence[str], label: str, css: str = "") -> str:
    """One picture of all the images, under one real button for each."""
    style = f"--columns:{columns};background-image:url({raster.ink(raster.tiled(images, columns))})"
    return f'<div class="sprite {css}" role="group" aria-label="{label}" style="{style}">{"".join(buttons)}</div>'


def sample_button(sample: int, digit: int, more: str = "") -> str:
    return (
        f'<button data-send="sample" data-value="{sample}" aria-label="Sample {sample}, digit {digit}" {more}></button>'
    )


def picture(address: str, label: str, css: str = "crisp") -> str:
    return f'<img class="{css}" src="{address}" alt="{label}">'


def captioned(address: str, caption: str, css: str = "crisp") -> str:
    return f"<figure>{picture(address, '', css)}<figcaption>{caption}</figcaption></figure>"


def large_digit(x: Array, pixel: int, label: str) -> str:
    """The image with one pixel and its row marked. The pointer sends `pixel`."""
    cell = 18
    side, (row, column) = SIDE * cell, divmod(pixel, SIDE)
    left, top = 64, side - 22 if row < 3 else 22
    return svg.figure(
        side,
        side,
        label,
        svg.image(0, 0, side, side, raster.ink(x)),
        svg.rect(0, row * cell, side, cell, "marker thin"),
        svg.rect(column * cell, row * cell, cell, cell, "marker"),
        svg.rect(left - 57, top - 15, 114, 30, "pill", 'rx="6"'),
        svg.text(left, top, f"x{sub(pixel + 1)} = {fixed(x[pixel])}", "strong large"),
        svg.pointer_area(0, 0, side, side, "pixel:image", "hover"),
    )


def unrolled(x: Array, pixel: int) -> str:
    """The 400 pixels in one line, with the marked row enlarged below it. The pointer sends `pixel`."""
    width, first = 700, pixel // SIDE * SIDE
    fine, cell = width / PIXELS, width / SIDE
    values = x[first : first + SIDE]
    body = [
        svg.path(f"M{first * fine} 34h{SIDE * fine}L{width} 58H0z", "track"),
        svg.image(0, 0, width, 34, raster.ink(x[None])),
        svg.rect(first * fine, 0, SIDE * fine, 34, "marker"),
        svg.image(0, 58, width, 30, raster.ink(values[None])),
        svg.rect((pixel - first) * cell, 58, cell, 30, "marker"),
        *(
            svg.text((k + 0.5) * cell, 102, fixed(value, 1), "strong" if first + k == pixel else "muted")
            for k, value in enumerate(values.tolist())
        ),
        svg.pointer_area(0, 0, width, 34, "pixel:vector", "hover"),
    ]
    return svg.figure(width, 112, f"The vector x, with entries {first + 1} to {first + SIDE} enlarged", *body)
