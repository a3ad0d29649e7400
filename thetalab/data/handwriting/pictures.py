"""Picture files: decoded, reduced, turned upright and made opaque, ready for their ink to be found."""

from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.handwriting.framing import Ink, prepare

FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "HEIF")
MAX_PIXELS = 52_000_000  # Cameras sold as "50 megapixels" have a few more.
DETAIL = 900  # A large picture is reduced by a whole factor, to a longer side of between this and twice this.
SHOWN = 256


def read_picture(path: str | PathLike[str]) -> Array:
    """The digit in a picture file, as the 400 numbers that a model takes."""
    return prepare(open_picture(path)).x


def open_picture(path: str | PathLike[str]) -> Ink:
    """A picture file's ink. Raises InputError if it is missing, foreign, damaged, too large or blank."""
    from thetalab.data.handwriting.ink import find_ink  # It needs scipy, which is slow to import.

    name = Path(path).name
    try:
        with open(path, "rb") as file:
            picture = _decode(file, name)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"{name} cannot be opened: {cause}. Check the file's name and place.") from error
    if (found := find_ink(picture)) is None:
        raise InputError(f"{name} looks blank: no digit stands out. Write one digit in a dark pen and move closer.")
    picture.thumbnail((SHOWN, SHOWN))
    return Ink(np.asarray(picture), *found)


def _decode(file: BinaryIO, name: str) -> Image.Image:
    """The file as a reduced, upright, opaque RGB image."""
    from pi_heif import register_heif_opener

    register_heif_opener()
    try:
        image = Image.open(file, formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        return _opaque(ImageOps.exif_transpose(_reduced(image)))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise InputError(f"{name} is too large: the limit is 50 megapixels. Crop it or save a smaller copy.") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{name} is not a PNG, JPEG, WebP, BMP or HEIC picture, or it is damaged. Save it again as PNG or JPEG."
        ) from error
    except Exception as error:  # Each decoder has errors of its own for bad bytes.
        raise InputError(f"{name} is damaged or cut short. Copy it again, or save it again as PNG or JPEG.") from error


def _reduced(image: Image.Image) -> Image.Image:
    """The image in 8-bit grey, RGB or RGBA, averaged down so that even a hairline leaves a trace."""
    factor = max(max(image.size) // DETAIL, 1)
    image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))  # JPEG can decode small.
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow's own conversion would clip at 255.
        image = image.convert("I")
        peak = max(int(np.asarray(image).max()), 255)
        image = image.point(lambda value: value * (255 / peak))
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L", "I") else "RGB"
    return (image if image.mode == mode else image.convert(mode)).reduce(max(max(image.size) // DETAIL, 1))


def _opaque(image: Image.Image) -> Image.Image:
    """Fill what is transparent: with more of the paper where most is paper, and else with the ink's opposite."""
    if image.mode != "RGBA":
        return image.convert("RGB")
    pixels = np.asarray(image).reshape(-1, 4)
    solid = pixels[pixels[:, 3] >= pixels[:, 3].max() / 2, :3]
    colour = np.median(solid[:: len(solid) // 1000 + 1], axis=0).astype(int)
    if len(solid) < 0.75 * len(pixels):
        colour[:] = 0 if colour.mean() > 127 else 255
    return Image.alpha_composite(Image.new("RGBA", image.size, tuple(colour.tolist())), image).convert("RGB")
