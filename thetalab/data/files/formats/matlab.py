"""This is for MATLAB's level 5 MAT-files, which -v6 and -v7 write, as MathWorks' "MAT-File Format" describes them.

scipy.io.loadmat is not used for reading: it allocates whatever a header declares, and one wrong byte
can crash the process inside its compiled code.
"""

import io
import struct
import zlib
from collections.abc import Iterator, Mapping
from math import prod
from typing import IO, Any

import numpy as np

from nncore import Array
from thetalab.data.files.formats.binary import PIECE, pieces, read_array, unpack
from thetalab.data.files.limits import MAX_NESTING, Budget
from thetalab.data.files.variables import Variable, not_real

# Our exports say so in the header's free text. It is no variable, so it is lost when the file is saved again.
EXPORT_HEADER = b"MATLAB 5.0 MAT-file, written by ThetaLab: images column by column, 10 for the digit 0".ljust(116)

NUMBER_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
INT8, UINT16, INT32, UINT32, DOUBLE, MATRIX, COMPRESSED = 1, 4, 5, 6, 9, 14, 15
CELL, STRUCT, TEXT, NUMERIC = 1, 2, 4, range(6, 16)
DOUBLES = 6  # The class of a matrix of float64.
COMPLEX = 0x800
LITTLE_ENDIAN = bytes(8) + b"\0\1IM"  # The end of the header: no subsystem, the version, and the order of bytes.


class Inflated(io.RawIOBase):
    """This stream unpacks the next `size` bytes of another with zlib, as they are asked for."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self.pieces, self.inflater, self.position = pieces(stream, size), zlib.decompressobj(), 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not data and not self.inflater.eof:
            packed = self.inflater.unconsumed_tail or next(self.pieces, b"")
            data = self.inflater.decompress(packed, len(buffer))
            if not data and not packed:
                raise EOFError
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


class Elements:
    """This reads a MAT-file's elements. Each is a tag (type and size) and then data, padded to 8 bytes."""

    def __init__(self, stream: IO[bytes], endian: str, budget: Budget) -> None:
        self.stream, self.endian, self.budget = stream, endian, budget

    def tag(self) -> tuple[int, int, int]:
        """Return an element's type, its size, and where the next starts.

        Up to 4 bytes of data may share the tag's 8.
        """
        (word,) = unpack(self.stream, self.endian + "I")
        if word >> 16:
            return word & 0xFFFF, word >> 16, self.stream.tell() + 4
        (size,) = unpack(self.stream, self.endian + "I")
        return word, size, self.stream.tell() + size + -size % 8

    def skip_to(self, end: int) -> None:
        if (count := end - self.stream.tell()) < 0:
            raise ValueError("An element is longer than its tag says.")
        self.budget.charge_bytes(count)
        for _ in pieces(self.stream, count):
            pass

    def small(self) -> bytes:
        """Return the data of the next element, which must be a short one, such as a matrix's flags, shape or name."""
        _, size, end = self.tag()
        if size > PIECE // 16:
            raise ValueError(size)
        data = b"".join(pieces(self.stream, size))
        self.skip_to(end)
        return data

    def integers(self) -> tuple[int, ...]:
        return tuple(np.frombuffer(self.small(), self.endian + "i4").tolist())

    def matrix(self, name: str = "", depth: int = 0) -> Iterator[Variable]:
        """Yield the numeric arrays of the next variable, also in cells and structs. Text and objects are skipped.

        Octave declares too large a size for short text, and for whatever holds it. So those end where their parts do.
        """
        self.budget.charge_variable()
        kind, size, end = self.tag()
        if kind != MATRIX:
            raise ValueError(kind)
        flags = self.integers()[0] if size else 0
        if (kind := flags & 0xFF) not in (CELL, STRUCT, TEXT, *NUMERIC) or depth >= MAX_NESTING:
            self.skip_to(end)
            return
        shape, own_name = self.integers(), self.small().decode(errors="replace")
        name = name or own_name
        if kind == CELL:
            for k in range(prod(shape)):
                yield from self.matrix(f"{name}{{{k + 1}}}", depth + 1)
        elif kind == STRUCT:
            width, names = self.integers()[0], self.small()
            fields = [names[i : i + width].split(b"\0")[0] for i in range(0, len(names), width)]
            for k in range(prod(shape) * len(fields)):
                owner = f"{name}({k // len(fields) + 1})" if prod(shape) > 1 else name
                yield from self.matrix(f"{owner}.{fields[k % len(fields)].decode(errors='replace')}", depth + 1)
        elif kind == TEXT and self.stream.tell() < end:
            self.skip_to(self.tag()[2])
        else:
            if name and kind != TEXT:  # The one nameless array is MATLAB's own store for objects.
                values = self.numbers(shape)
                yield Variable(name, not_real(shape) if flags & COMPLEX else values)
            self.skip_to(end)

    def numbers(self, shape: tuple[int, ...]) -> Array:
        kind, size, _ = self.tag()
        dtype = np.dtype(self.endian + NUMBER_TYPES[kind])
        if size != prod(shape) * dtype.itemsize:
            raise ValueError(shape)
        return read_array(self.stream, dtype, shape, True, self.budget)


def read_matlab(stream: IO[bytes], budget: Budget) -> Iterator[Variable]:
    header = stream.read(128)
    endian = {b"IM": "<", b"MI": ">"}[header[126:]]
    while first := stream.read(8):
        kind, size = unpack(io.BytesIO(first), endian + "II")
        start = stream.tell()
        if kind == COMPRESSED:
            inflated = io.BufferedReader(Inflated(stream, size))
            variables = list(Elements(inflated, endian, budget).matrix())
            if inflated.read(8):  # Reading to the end is also what checks the checksum.
                raise ValueError("There is more data than the tag declares.")
            stream.seek(start + size)
        else:
            stream.seek(start - 8)
            variables = list(Elements(stream, endian, budget).matrix())
        yield from (Variable(v.name, v.values, exported=header.startswith(EXPORT_HEADER)) for v in variables)


def _element(kind: int, data: bytes) -> bytes:
    padding = 0 if kind == COMPRESSED else -len(data) % 8
    return struct.pack("<II", kind, len(data)) + data + bytes(padding)


def _matrix(name: str, value: Array | str) -> bytes:
    if isinstance(value, str):
        kind, shape, content = TEXT, (1, len(value)), _element(UINT16, value.encode("utf-16-le"))
    else:
        kind, shape, content = DOUBLES, value.shape, _element(DOUBLE, np.asarray(value, "<f8").tobytes(order="F"))
    head = _element(UINT32, struct.pack("<II", kind, 0)) + _element(INT32, struct.pack("<ii", *shape))
    return _element(MATRIX, head + _element(INT8, name.encode()) + content)


def mat_bytes(variables: Mapping[str, Array | str]) -> bytes:
    """A file of these matrices and texts. Each is compressed, because only then does it carry a checksum."""
    elements = (_element(COMPRESSED, zlib.compress(_matrix(name, value))) for name, value in variables.items())
    return b"".join([EXPORT_HEADER, LITTLE_ENDIAN, *elements])
