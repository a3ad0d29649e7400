"""This reads any file as named arrays. The format is told by the first bytes, since names such as .mat say little."""

import csv
import gzip
import os
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import IO, cast

from thetalab.data.errors import InputError
from thetalab.data.files.formats import hdf5
from thetalab.data.files.formats.binary import PIECE, read_idx, read_npy, read_safetensors
from thetalab.data.files.formats.cells import read_cells
from thetalab.data.files.formats.foreign import FOREIGN, SPREADSHEET, UNKNOWN
from thetalab.data.files.formats.matlab import read_matlab
from thetalab.data.files.formats.octave import read_octave
from thetalab.data.files.formats.pytorch import OLD_MAGIC, pytorch_folder, read_old_pytorch, read_pytorch
from thetalab.data.files.formats.tables import read_table
from thetalab.data.files.formats.text import as_text, blocks
from thetalab.data.files.limits import MAX_DESCRIPTION, MAX_VARIABLES, Budget, too_many_variables
from thetalab.data.files.variables import KERAS_CONFIG, Variable, natural, refusal, text_variable
from thetalab.data.upload import name_of
from thetalab.locale import _
from thetalab.locations import IN_BROWSER

type AnyPath = str | os.PathLike[str]

HDF5 = re.compile(rb"(.{512})?\x89HDF\r\n\x1a\n", re.DOTALL)
ZIP_TAIL, ZIP_ENTRY = 66_000, 300  # The most bytes in a zip's last record, and in one entry of its list.
KERAS_JSON = re.compile(rb'(?s)\s*\{.*"(class_name|keras_version)"')
HDF5_COST = 50  # An HDF5 file takes a process of its own, and so counts as this many files.
# What the standard library and numpy raise for bytes that are not what their header promised.
DAMAGE = (
    *(ValueError, LookupError, OverflowError, OSError, RuntimeError, TypeError, AttributeError),
    *(struct.error, zlib.error, csv.Error, zipfile.BadZipFile, subprocess.SubprocessError),
)


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    """Open a zip archive, or raise an InputError if it has too many members.

    zipfile reads the whole list of members at once, so its length is looked up first, in the last record.
    """
    stream.seek(max(stream.seek(0, os.SEEK_END) - ZIP_TAIL, 0))
    _before, found, record = stream.read().rpartition(b"PK\5\6")
    count, size = struct.unpack_from("<6xHI", record) if found else (0, 0)
    if max(count, size // ZIP_ENTRY) > MAX_VARIABLES:
        raise too_many_variables()
    return zipfile.ZipFile(stream)


def read_zip(stream: IO[bytes], budget: Budget, depth: int) -> Iterator[Variable]:
    """Yield the arrays in an .npz, a .keras, a file of PyTorch's, or a zip of any files that we read."""
    with open_zip(stream) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise InputError(_(SPREADSHEET))
        members = [member for member in archive.infolist() if not member.is_dir()]
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or m.flag_bits & 1 for m in members):
            raise InputError(_("it is encrypted or unusually compressed. Unpack it, and choose the files inside."))
        if folder := pytorch_folder(archive):
            yield from read_pytorch(archive, folder, budget)
            return
        for member in members:
            if not (name := PurePosixPath(member.filename).name).startswith(("._", ".DS_Store")):
                budget.charge_file()
                with archive.open(member) as inner:
                    for variable in read_stream(inner, budget, depth + 1):
                        yield replace(variable, name=f"{name.removesuffix('.npy')}/{variable.name}".rstrip("/"))


def read_hdf5(stream: IO[bytes], budget: Budget) -> Iterator[Variable]:
    if IN_BROWSER:
        raise InputError(_("it is an HDF5 file, which needs the installed app. Or save it as .npz, or with -v7."))
    if not find_spec("h5py"):
        raise InputError(
            _(
                "it is an HDF5 file, which needs h5py, and h5py has no build for Python {version} yet. Install Python "
                "3.14, and then ThetaLab with it: make run finds it by itself. Or save the file another way: in Keras "
                'with np.savez("weights.npz", *model.get_weights()), and in MATLAB or Octave with -v7.',
                version=f"{sys.version_info[0]}.{sys.version_info[1]}",
            )
            if sys.version_info >= (3, 15)
            else _(
                "it is an HDF5 file, and h5py is not installed. Run pip install h5py, or save it as .npz or with -v7."
            )
        )
    budget.charge_file(HDF5_COST)
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source.h5"), Path(folder, "arrays.npz")
        with source.open("wb") as copy:
            while piece := stream.read(PIECE):
                budget.charge_bytes(copy.write(piece))
        hdf5.convert(source, target, budget.limit - budget.numbers, MAX_VARIABLES)
        with zipfile.ZipFile(target) as archive:
            for member in sorted(archive.infolist(), key=lambda member: natural(member.filename)):
                with archive.open(member) as inner:
                    yield from (replace(v, name=member.filename.removesuffix(".npy")) for v in read_npy(inner, budget))


def read_text(stream: IO[bytes], budget: Budget) -> Iterator[Variable]:
    with as_text(stream) as text:
        opening = text.read(4096)
        text.seek(0)
        if re.search(r"[\0-\x08]", opening):
            raise InputError(_(UNKNOWN))
        is_octave = re.search(r"^[#%] name: .*\n+[#%] type: ", opening, re.MULTILINE)
        read = read_octave if is_octave else read_cells if budget.keeps_words else read_table
        yield from read(blocks(text, budget), budget)


def read_stream(stream: IO[bytes], budget: Budget, depth: int = 0) -> Iterator[Variable]:
    """Yield the arrays in a stream of any format that we read. `depth` counts the archives around it."""
    head = stream.read(4096)
    stream.seek(0)
    if not head:
        raise InputError(_("it is empty. Save or download it again."))
    if head.startswith(b"\x93NUMPY"):
        yield from read_npy(stream, budget)
    elif re.match(rb'(?s)...\0{5}\{\s*"', head):
        yield from read_safetensors(stream, budget)
    elif head.startswith(b"\x1f\x8b") and depth < 2:
        yield from read_stream(cast(IO[bytes], gzip.GzipFile(fileobj=stream)), budget, depth + 1)
    elif head.startswith(b"PK") and depth == 0:
        yield from read_zip(stream, budget, depth)
    elif head.startswith((b"PK", b"\x1f\x8b")):
        raise InputError(_("it has another archive inside. Unpack it, and choose the files inside."))
    elif HDF5.match(head):
        yield from read_hdf5(stream, budget)
    elif head.startswith(b"MATLAB") or head[124:128] in (b"\0\1IM", b"\1\0MI"):
        yield from read_matlab(stream, budget)
    elif re.match(rb"\0\0[\x08\x09\x0b-\x0e][\1-\4]", head):
        yield from read_idx(stream, budget)
    elif OLD_MAGIC.match(head):
        yield from read_old_pytorch(stream, budget)
    elif KERAS_JSON.match(head):
        budget.charge_bytes(len(data := stream.read(MAX_DESCRIPTION)))
        yield text_variable(KERAS_CONFIG if b'"class_name"' in data else "", data.decode())
    elif reason := next((reason for pattern, reason in FOREIGN.items() if re.match(pattern, head)), None):
        raise InputError(_(reason))
    else:
        yield from read_text(stream, budget)


def read_file(path: Path, budget: Budget) -> list[Variable]:
    if path.is_dir():
        raise InputError(_("it is a folder. Choose the files inside."))
    if not path.is_file():
        raise InputError(_("there is no such file. Check its name."))
    budget.charge_file()
    budget.check_size(path.stat().st_size)
    with path.open("rb") as stream:
        return list(read_stream(stream, budget))


def read_variables(sources: Sequence[AnyPath], budget: Budget) -> list[Variable]:
    """Return every numeric array in the files, and any text that describes a model, or raise an InputError."""
    if not sources:
        raise InputError(_("No file was given. Choose one or more."))
    variables = []
    for path, name in {Path(source): name_of(source) for source in sources}.items():
        try:
            found = [replace(v, file=name) for v in read_file(path, budget) if v.values.size or v.text]
        except InputError as error:
            raise refusal([name], str(error)) from None
        except PermissionError as error:
            raise refusal([name], _("it may not be read. Close it elsewhere, or check its permissions.")) from error
        except EOFError as error:
            raise refusal([name], _("it is cut short. Save or download it again.")) from error
        except DAMAGE as error:
            raise refusal([name], _("it is damaged or cut short. Save or download it again.")) from error
        if not found:
            raise refusal([name], _("it holds no array of numbers. Save the matrices themselves, full and numeric."))
        variables += found
    return variables
