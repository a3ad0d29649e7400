"""Arrays as PNG data addresses, one pixel for each entry. The browser scales them."""

import struct
import zlib
from base64 import b64encode
from functools import lru_cache
from io import BytesIO

import numpy as np

from nncore import Array
from thetalab.data.digits import PIXELS, SIDE
from thetalab.views import palette

LEVELS = 32
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_FORM = (8, 3, 0, 0, 0)  # Eight bits for each index into a palette, compressed plainly, and not interlaced.


def _rgb(colour: str) -> Array:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8).astype(float)


# RGBA rows. A colour fades to transparent, not to white, so that one picture serves both themes.
INK = np.linspace([*_rgb(palette.SLATE), 255], [*_rgb(palette.CHALK), 255], 2 * LEVELS).astype(np.uint8).tobytes()
TINTS = b"".join(
    np.linspace([*_rgb(c), 0], [*_rgb(c), 255], LEVELS).astype(np.uint8).tobytes() for c in palette.CLASS_COLOURS
)


def _address(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64," + b64encode(content).decode()


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _png(indices: bytes, width: int, colours: bytes) -> str:
    rows = [indices[start : start + width] for start in range(0, len(indices), width)]
    opaque = bytearray(colours)
    del opaque[3::4]
    chunks = {
        b"IHDR": struct.pack(">II5B", width, len(rows), *PNG_FORM),
        b"PLTE": bytes(opaque),
        b"tRNS": colours[3::4],
        b"IDAT": zlib.compress(b"\0".join([b"", *rows]), level=1),  # A zero before a row says that it is not filtered.
        b"IEND": b"",
    }
    return _address("png", PNG_SIGNATURE + b"".join(_chunk(kind, data) for kind, data in chunks.items()))


_usual_png = lru_cache(4096)(_png)  # A page shows its digit several times, and a class looks at the same ones.


def _indexed(indices: Array, colours: bytes) -> str:
    """uint8 indices into RGBA colours."""
    return (_usual_png if indices.size <= PIXELS else _png)(indices.tobytes(), indices.shape[1], colours)


def photograph(pixels: Array) -> str:
    """A user's picture, uint8 grey or RGB."""
    from PIL import Image  # The site has no Pillow, and no photographs.

    file = BytesIO()
    Image.fromarray(pixels).save(file, "jpeg", quality=85)
    return _address("jpeg", file.getvalue())


def square(values: Array) -> Array:
    """400 numbers as a 20×20 image; an image as it is."""
    return values.reshape(SIDE, SIDE) if values.ndim == 1 else values


def ink(values: Array) -> str:
    """The address of a digit's picture, in which 0 is dark and 1 is light."""
    return _indexed((square(values).clip(0, 1) * (2 * LEVELS - 1) + 0.5).astype(np.uint8), INK)


def tinted(classes: Array, strength: Array) -> str:
    """The address of a picture with each pixel in its class's colour, as opaque as its strength from 0 to 1."""
    indices = classes * LEVELS + strength.clip(0, 1) * (LEVELS - 1) + 0.5
    return _indexed(indices.astype(np.uint8), TINTS[: 4 * LEVELS * (int(classes.max()) + 1)])


def signed(values: Array, scale: float | None = None) -> str:
    """The address of a picture that is blue for positive values and orange for negative ones.

    The colours are full at ±scale, which is by default the largest value.
    """
    image = square(values)
    size = np.abs(image)
    return tinted(image > 0, size / ((scale or size.max()) or 1))


def normalised(weights: Array) -> Array:
    """Each row of weights over its own size, so that all but a hundredth of them lie within ±1."""
    return weights / np.maximum(np.quantile(np.abs(weights), 0.99, axis=-1, keepdims=True), 1e-5)


def tiled(images: Array, columns: int) -> Array:
    """Digits (m, 400) side by side as one image, row after row, with blanks after the last."""
    rows = -(-len(images) // columns)
    padded = np.vstack([images, np.zeros((rows * columns - len(images), images.shape[1]))])
    return padded.reshape(rows, columns, SIDE, SIDE).swapaxes(1, 2).reshape(rows * SIDE, columns * SIDE)
