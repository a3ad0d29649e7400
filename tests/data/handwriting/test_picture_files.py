import csv
import io
import struct
import subprocess
import sys
import zlib
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from scripts.generators.photos import pen_marks
from scripts.generators.strokes import FORMS, write
from thetalab import InputError, load_model
from thetalab.data.handwriting.pictures import open_writing, read_picture
from thetalab.data.upload import NamedFile

WIDE = load_model("wide")
HEIC = Path(__file__).with_name("seven-on-its-side.heic")  # Stored turned by 90°, as a phone stores it.
needs_heif = pytest.mark.skipif(not find_spec("pillow_heif"), reason="the HEIF plug-in is not installed")


def written(digit, size=(150, 200), height=120, width=9, at=None):
    strokes = write(FORMS[digit][0], np.random.default_rng(digit))
    marks = pen_marks(strokes, size, height, width, np.array(at or np.divide(size, 2)))
    return Image.fromarray((255 - 255 * marks).astype(np.uint8))


@pytest.fixture
def read(tmp_path):
    def save_and_read(image, name="digit.png", **options):
        image.save(tmp_path / name, **options)
        return read_picture(tmp_path / name)

    return save_and_read


def assert_same(x, reference, digit):
    assert WIDE.predict(x)[0] == digit
    assert np.corrcoef(x, reference)[0, 1] > 0.8


def on_nothing(image, colour, opacity=1.0):
    """The ink lives in the alpha channel alone, as a browser's canvas saves it."""
    clear = Image.new("RGBA", image.size, colour)
    clear.putalpha(ImageOps.invert(image).point(lambda value: value * opacity))
    return clear


def with_clear_corners(image):
    image = image.convert("RGBA")
    image.paste((0, 0, 0, 0), (0, 0, 25, 25))
    return image


def deep(image, low, high):
    return Image.fromarray((low + np.asarray(image) / 255 * (high - low)).astype(np.uint16))


CHANGES = {
    "shifted": lambda image: ImageOps.expand(image, (260, 10, 0, 190), 255),
    "enlarged": lambda image: image.resize((1500, 2000)),
    "reduced": lambda image: image.resize((24, 32)),
    "tiny in the frame": lambda image: ImageOps.expand(image, (1500, 300, 700, 1400), 255),
    "cropped": lambda image: image.crop(ImageOps.invert(image).getbbox()),
    "inverted": ImageOps.invert,
    "faint": lambda image: image.point(lambda value: 200 + value // 12),
    "boxed": lambda image: ImageOps.expand(ImageOps.expand(image, 3, 0), 20, 255),
    "yellow on white": lambda image: ImageOps.colorize(image, "yellow", "white"),
    "red on green of the same grey": lambda image: ImageOps.colorize(image, (255, 0, 0), (0, 130, 0)),
    "blue on black": lambda image: ImageOps.colorize(image, "blue", "black"),
    "black on nothing": lambda image: on_nothing(image, "black"),
    "white on nothing": lambda image: on_nothing(image, "white"),
    "translucent": lambda image: on_nothing(image, "red", 0.3),
    "grey and alpha": lambda image: on_nothing(image, "black").convert("LA"),
    "palette with transparency": lambda image: on_nothing(image, "black").quantize(),
    "clear corners": with_clear_corners,
    "1-bit": lambda image: image.convert("1"),
    "16-bit": lambda image: deep(image, 9000, 60000),
    "12 bits in 16": lambda image: deep(image, 400, 4000),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("digit", [2, 9])
def test_a_changed_picture_reads_the_same(read, digit, change):
    assert_same(read(CHANGES[change](written(digit))), read(written(digit)), digit)


@pytest.mark.parametrize(
    ("name", "mode"), [("a.jpg", "L"), ("a.jpg", "RGB"), ("a.jpg", "CMYK"), ("a.webp", "RGB"), ("a.bmp", "P")]
)
def test_every_format_reads_the_same(read, name, mode):
    assert_same(read(written(5).convert(mode), name), read(written(5)), 5)


def test_the_contents_decide_the_format(read):
    assert_same(read(written(5), "really a JPEG.png", format="JPEG"), read(written(5)), 5)


def test_without_the_plug_in_only_heic_is_refused(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert WIDE.predict(read(written(5)))[0] == 5
    with pytest.raises(InputError, match=r"HEIC picture, which needs a plug-in.*pip install pillow-heif"):
        read_picture(HEIC)


@pytest.mark.parametrize("step", ["reduce", "resize"])  # One in decoding, and one in the search for ink.
def test_running_out_of_memory_is_an_input_error(read, monkeypatch, step):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr(Image.Image, step, exhausted)
    with pytest.raises(InputError, match=r"^digit\.png needs more memory"):
        read(written(5))


def test_an_upload_is_called_by_the_name_that_its_user_gave_it(tmp_path):
    (tmp_path / "0").write_text("seven")
    with pytest.raises(InputError, match=r"^my: \{7\}\.png is not a PNG"):
        open_writing(NamedFile(tmp_path / "0", "my: {7}.png"))


@needs_heif
def test_heic_is_read_upright():
    assert open_writing(HEIC).picture.shape == (128, 96, 3)
    assert WIDE.predict(read_picture(HEIC))[0] == 7


T = Image.Transpose
STORED = {2: T.FLIP_LEFT_RIGHT, 3: T.ROTATE_180, 4: T.FLIP_TOP_BOTTOM, 5: T.TRANSPOSE, 6: T.ROTATE_90, 8: T.ROTATE_270}


@pytest.mark.parametrize(
    ("orientation", "name", "scale"),
    [*((n, "a.jpg", 1) for n in STORED), (6, "a.jpg", 12), (6, "a.png", 10), (8, "a.webp", 1)],
)
def test_exif_orientation_is_obeyed(read, orientation, name, scale):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = written(6).resize((150 * scale, 200 * scale)).transpose(STORED[orientation])
    assert_same(read(stored, name, exif=exif), read(written(6)), 6)


def test_a_hairline_in_a_large_picture(read):
    assert_same(read(written(3, (3000, 3000), height=2000, width=1)), read(written(3)), 3)


def test_a_50_megapixel_photo_is_read_and_kept_small(tmp_path):
    written(8, (8160, 6144), height=3000, width=150).save(tmp_path / "phone.jpg")
    ink = open_writing(tmp_path / "phone.jpg").lines[0][0].ink
    assert ink.picture.shape == (193, 256, 3) and ink.picture.dtype == np.uint8
    assert ink.whole.nbytes + ink.digit.nbytes < 1e6
    x = read_picture(tmp_path / "phone.jpg")
    assert (x.shape, x.dtype, WIDE.predict(x)[0]) == ((400,), np.float64, 8)


def encoded(image, kind):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def claiming(width, height):
    """A small PNG whose header claims another size. Decoding it would find it damaged."""
    png = encoded(written(1), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


BAD = {
    "empty": (b"", "not a PNG"),
    "text": (b"seven", "not a PNG"),
    "gif": (encoded(written(1), "GIF"), "not a PNG"),
    "half a PNG": (encoded(written(1), "PNG")[:200], "cut short"),
    "half a JPEG": (encoded(written(1), "JPEG")[:900], "cut short"),
    "half a HEIC": (HEIC.read_bytes()[:-150], "damaged"),
    "60 megapixels": (claiming(10_000, 6_000), "too large"),
    "100 megapixels": (claiming(10_000, 10_000), "too large"),
    "10 gigapixels": (claiming(100_000, 100_000), "too large"),
    "white": (encoded(Image.new("L", (90, 90), 255), "PNG"), "blank"),
    "clear": (encoded(Image.new("RGBA", (90, 90)), "PNG"), "blank"),
    "one pixel": (encoded(Image.new("L", (1, 1)), "PNG"), "blank"),
    "one row": (encoded(Image.new("L", (5000, 1)), "PNG"), "blank"),
    "gradient": (encoded(Image.linear_gradient("L"), "JPEG"), "blank"),
}


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("case", [pytest.param(case, marks=[needs_heif] * ("HEIC" in case)) for case in BAD])
def test_a_bad_file_gets_its_name_and_the_cause(tmp_path, case):
    contents, cause = BAD[case]
    (tmp_path / "mine.png").write_bytes(contents)
    with pytest.raises(InputError, match=f"^mine.png .*{cause}") as error:
        read_picture(tmp_path / "mine.png")
    assert str(tmp_path) not in str(error.value)


@pytest.mark.parametrize("name", ["missing.png", ".", "nul\0.png"])
def test_what_is_not_a_file_cannot_be_opened(tmp_path, name):
    with pytest.raises(InputError, match="cannot be opened"):
        read_picture(tmp_path / name)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_odd_pictures_give_numbers_or_an_input_error(read):
    rng = np.random.default_rng(0)
    for _ in range(60):
        pixels = 255 * (rng.random(rng.choice([1, 2, 3, 5, 9, 40], 2)) < rng.random()).astype(np.uint8)
        try:
            x = read(Image.fromarray(pixels))
        except InputError:
            continue
        assert np.isfinite(x).all() and x.max() > 0.1


def test_importing_the_reader_leaves_the_heavy_libraries_alone():
    code = "import sys, thetalab.data.handwriting.pictures; sys.exit(bool({'scipy', 'pillow_heif'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0


def test_wide_reads_the_students_pictures(samples):
    with open(samples / "pictures" / "labels.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    answers = WIDE.predict([read_picture(samples / "pictures" / row["file"]) for row in rows])
    assert sum(answers == [int(row["digit"]) for row in rows]) >= 63
