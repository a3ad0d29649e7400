"""This decodes picture files, reduces them, turns them upright and makes them opaque, and then finds their digits."""

from io import BufferedReader
from os import PathLike

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.handwriting.framing import prepare
from thetalab.data.handwriting.ink import LONGEST, MOST_MARKS, TooManyMarks, find_lead, marks_like
from thetalab.data.handwriting.judge import LETTER
from thetalab.data.handwriting.lines import arrange
from thetalab.data.handwriting.marks import usual_height
from thetalab.data.handwriting.paper import CLEAN
from thetalab.data.handwriting.writing import Writing, writing_of, written
from thetalab.data.upload import name_of
from thetalab.locale import N_, _, ngettext

FORMATS = ("PNG", "JPEG", "WEBP", "BMP")
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"hevm", b"hevs", b"mif1", b"msf1")
MAX_PIXELS = 52_000_000  # Cameras sold as "50 megapixels" have a few more.
DETAIL = 900  # A large picture is reduced by a whole factor, to a longer side of between this and twice this.
SHOWN, SHOWN_LINES = 256, 640  # The longer side at which one digit is shown, and several.

UNOPENED = N_("{name} cannot be opened: {cause}. Check the file's name and place.")
FOREIGN = N_("{name} is not a PNG, JPEG, WebP, BMP or HEIC picture, or it is damaged. Save it again as PNG or JPEG.")
NO_HEIF = N_("{name} is a HEIC picture, which needs a plug-in. Run “pip install pillow-heif”, or save it as JPEG.")
DAMAGED = N_("{name} is damaged or cut short. Copy it again, or save it again as PNG or JPEG.")
TOO_LARGE = N_("{name} is too large: the limit is 50 megapixels. Crop it or save a smaller copy.")
TOO_LARGE_HERE = N_("{name} is too large: in a class the limit is {limit} megapixels. Crop it, or save it as JPEG.")
NO_MEMORY = N_("{name} needs more memory than is free. Crop it or save a smaller copy.")
TOO_FULL = N_("{name} has too many marks: the limit is {limit}. Crop it to the digits, or move closer.")
NO_DIGIT = N_("{name} is blank or shows other things: no digit was found. Write upright with a dark pen. Move closer.")


def read_picture(path: str | PathLike[str]) -> Array:
    """Return the digit in a picture file as the 400 numbers that a model takes. Raise InputError if it has several."""
    X = np.vstack(read_lines(path))
    if len(X) > 1:
        message = ngettext(
            "{name} has {n} digit. Read it with thetalab.read_lines, or crop it to one digit.",
            "{name} has {n} digits. Read it with thetalab.read_lines, or crop it to one digit.",
            len(X),
            name=name_of(path),
        )
        raise InputError(message)
    return X[0]


def read_lines(path: str | PathLike[str]) -> list[Array]:
    """Return the digits in a picture file: an array (n, 400) for each line from the top, each from the left."""
    return [np.array([prepare(found.ink).x for found in line]) for line in open_writing(path).lines]


def open_writing(source: str | PathLike[str], most_unpacked: int = MAX_PIXELS) -> Writing:
    """Return a picture file's digits. Raise InputError if none can be read, or it unpacks past `most_unpacked`."""
    name = name_of(source)
    try:
        with _open(source, name) as file:
            writing = find_writing(_decode(file, name, most_unpacked))
    except MemoryError as error:
        raise InputError(_(NO_MEMORY, name=name)) from error
    except TooManyMarks as error:
        raise InputError(_(TOO_FULL, name=name, limit=MOST_MARKS)) from error
    if writing is None:
        raise InputError(_(NO_DIGIT, name=name))
    return writing


def find_writing(picture: Image.Image) -> Writing | None:
    """Return the digits of an RGB picture, or None. The picture is reduced in place. Raise TooManyMarks."""
    if (found := find_lead(picture)) is None:
        return None
    lead, sheet = found
    for marks in filter(None, [marks_like(lead, sheet), [lead]]):  # Clutter may have been joined to a lone digit.
        usual = usual_height([mark for mark in marks if mark.height < LONGEST * lead.height] or marks)
        height = max(usual, lead.height) if lead in marks else usual  # The others may be broken in two.
        readings = arrange(marks, height, cutting=True)
        if lines := written(readings, sheet, lead):
            picture.thumbnail((SHOWN if sum(map(len, readings)) == 1 else SHOWN_LINES,) * 2)
            return writing_of(np.asarray(picture), sheet.ink.shape, lines, readings)
        letters = any(r.answer == LETTER and not r.is_scrap(height) for line in readings for r in line)
        if letters or lead.boxed or sheet.fit(lead) < CLEAN:
            break
    return None


def _open(source: str | PathLike[str], name: str) -> BufferedReader:
    try:
        return open(source, "rb")
    except (OSError, ValueError) as error:
        raise InputError(_(UNOPENED, name=name, cause=getattr(error, "strerror", error))) from error


def _formats(start: bytes, name: str) -> tuple[str, ...]:
    """Return the decoders to try on a file with these first bytes. Only HEIC needs a plug-in, which may be missing."""
    if start[4:8] != b"ftyp" or start[8:12] not in HEIF_BRANDS:
        return FORMATS
    try:
        from pillow_heif import register_heif_opener
    except ImportError as error:
        raise InputError(_(NO_HEIF, name=name)) from error
    register_heif_opener()
    return ("HEIF",)


def _decode(file: BufferedReader, name: str, most_unpacked: int) -> Image.Image:
    """Return the file as a reduced, upright, opaque RGB image."""
    try:
        image = Image.open(file, formats=_formats(file.peek(12), name))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        factor = max(max(image.size) // DETAIL, 1)
        image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))  # JPEG can decode small.
        if image.width * image.height > most_unpacked:
            raise InputError(_(TOO_LARGE_HERE, name=name, limit=most_unpacked // 10**6))
        return _opaque(ImageOps.exif_transpose(_reduced(image)))
    except InputError, MemoryError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise InputError(_(TOO_LARGE, name=name)) from error
    except UnidentifiedImageError as error:
        raise InputError(_(FOREIGN, name=name)) from error
    except Exception as error:  # Each decoder has errors of its own for bad bytes.
        raise InputError(_(DAMAGED, name=name)) from error


def _reduced(image: Image.Image) -> Image.Image:
    """Return the image in 8-bit grey, RGB or RGBA, averaged down so that even a hairline leaves a trace."""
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
