"""Any file to named arrays. The format is told by the first bytes, since names such as .mat say little."""

import csv
import gzip
import os
import re
import struct
import subprocess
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
from thetalab.data.files.formats.binary import PICKLE, read_idx, read_npy
from thetalab.data.files.formats.matlab import read_matlab
from thetalab.data.files.formats.octave import read_octave
from thetalab.data.files.formats.tables import read_table
from thetalab.data.files.formats.text import as_text, blocks
from thetalab.data.files.limits import MAX_VARIABLES, Budget, too_many_variables
from thetalab.data.files.variables import Variable, refusal
from thetalab.data.upload import name_of
from thetalab.locale import N_, _

AnyPath = str | os.PathLike[str]

HDF5 = re.compile(rb"(.{512})?\x89HDF\r\n\x1a\n", re.DOTALL)
ZIP_TAIL, ZIP_ENTRY = 66_000, 300  # Bytes: the last record with its comment, and an entry with a long name.
SPREADSHEET = N_("it is a spreadsheet or an office document. Save the sheet as CSV.")
FOREIGN = {
    rb"version https://git-lfs": N_("it is a Git LFS pointer, not the file itself. Fetch it with git lfs pull."),
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|head|\?xml)": N_("it is a web page. Download the raw file instead."),
    rb"\x80[\x02-\x05]|\([dl]p\d|c(numpy|copy_reg)": PICKLE,
    rb"\x89PNG|\xff\xd8\xff|GIF8": N_("it is a picture. Open it on the Predictor page, under Picture."),
    rb'\s*(array\()?\[\s*\[|\s*\{\s*"': N_("it is JSON or printed Python. Save it with numpy.savez or numpy.savetxt."),
    rb"\xd0\xcf\x11\xe0": SPREADSHEET,
    rb"Octave-1-[LB]": N_("it is in Octave's own binary format. In Octave, load it and save it again with save -v7."),
    rb"(?s)[\0\x0a\x14\x1e\x28\x32]\0\0\0.{8}[\0\1]\0\0\0[\2-\x40]\0\0\0[A-Za-z]": N_(
        "it is a MATLAB version 4 file. Load it and save it again with save -v7."
    ),
    rb"BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!|(?s:.{257})ustar": N_(
        "it is an archive. Unpack it, and choose the files inside."
    ),
}
# What the standard library and numpy raise for bytes that are not what their header promised.
DAMAGE = (
    *(ValueError, LookupError, OverflowError, OSError, RuntimeError),
    *(struct.error, zlib.error, csv.Error, zipfile.BadZipFile, subprocess.SubprocessError),
)


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    """zipfile reads the whole list of members at once, so its length is looked up first, in the last record."""
    stream.seek(max(stream.seek(0, os.SEEK_END) - ZIP_TAIL, 0))
    _before, found, record = stream.read().rpartition(b"PK\5\6")
    count, size = struct.unpack_from("<6xHI", record) if found else (0, 0)
    if max(count, size // ZIP_ENTRY) > MAX_VARIABLES:
        raise too_many_variables()
    return zipfile.ZipFile(stream)


def read_zip(stream: IO[bytes], budget: Budget, depth: int) -> Iterator[Variable]:
    """A .npz, or a zip of any files that we read."""
    with open_zip(stream) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            raise InputError(_(SPREADSHEET))
        for member in archive.infolist():
            path = PurePosixPath(member.filename)
            if member.is_dir() or path.name.startswith(("._", ".DS_Store")):
                continue
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.flag_bits & 1:
                raise InputError(_("it is encrypted or unusually compressed. Unpack it, and choose the files inside."))
            budget.charge_file()
            with archive.open(member) as inner:
                for variable in read_stream(inner, budget, depth + 1):
                    yield replace(variable, name=f"{path.name.removesuffix('.npy')} {variable.name}".strip())


def read_stream(stream: IO[bytes], budget: Budget, depth: int = 0) -> Iterator[Variable]:
    head = stream.read(4096)
    stream.seek(0)
    if not head:
        raise InputError(_("it is empty. Save or download it again."))
    if head.startswith(b"\x93NUMPY"):
        yield from read_npy(stream, budget)
    elif head.startswith(b"\x1f\x8b") and depth < 2:
        yield from read_stream(cast(IO[bytes], gzip.GzipFile(fileobj=stream)), budget, depth + 1)
    elif head.startswith(b"PK") and depth == 0:
        yield from read_zip(stream, budget, depth)
    elif head.startswith((b"PK", b"\x1f\x8b")) or HDF5.match(head):
        raise InputError(_("it has another archive inside. Unpack it, and choose the files inside."))
    elif head.startswith(b"MATLAB") or head[124:128] in (b"\0\1IM", b"\1\0MI"):
        yield from read_matlab(stream, budget)
    elif re.match(rb"\0\0[\x08\x09\x0b-\x0e][\1-\4]", head):
        yield from read_idx(stream, budget)
    elif reason := next((reason for pattern, reason in FOREIGN.items() if re.match(pattern, head)), None):
        raise InputError(_(reason))
    else:
        text = as_text(stream, head)
        opening = text.read(4096)
        text.seek(0)
        if re.search(r"[\0-\x08]", opening):
            raise InputError(
                _("it is not in a format that ThetaLab reads. Choose a .mat, .npz, .npy, CSV or IDX file.")
            )
        is_octave = re.search(r"^[#%] name: .*\n+[#%] type: ", opening, re.MULTILINE)
        yield from (read_octave if is_octave else read_table)(blocks(text, budget), budget)


def read_file(path: Path, budget: Budget) -> list[Variable]:
    if path.is_dir():
        raise InputError(_("it is a folder. Choose the files inside."))
    if not path.is_file():
        raise InputError(_("there is no such file. Check its name."))
    budget.charge_file()
    budget.check_size(path.stat().st_size)
    with path.open("rb") as stream:
        if not HDF5.match(stream.read(520)):
            stream.seek(0)
            return list(read_stream(stream, budget))
    if not find_spec("h5py"):
        raise InputError(
            _("it is an HDF5 file, and h5py is not installed. Run pip install h5py, or save it as .npz or with -v7.")
        )
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "arrays.npz")
        hdf5.convert(path, copy, budget.limit - budget.numbers, MAX_VARIABLES)
        return read_file(copy, budget)


def read_variables(sources: Sequence[AnyPath], budget: Budget) -> list[Variable]:
    """Every numeric array in the files."""
    if not sources:
        raise InputError(_("No file was given. Choose one or more."))
    variables = []
    for path, name in {Path(source): name_of(source) for source in sources}.items():
        try:
            found = [replace(v, file=name) for v in read_file(path, budget) if v.values.size]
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
