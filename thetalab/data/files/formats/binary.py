"""This reads the formats that are a header and then raw numbers: numpy's .npy, MNIST's IDX, and safetensors."""

import io
import json
import struct
from collections.abc import Iterator
from math import prod
from operator import index
from tokenize import TokenError
from typing import IO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.limits import MAX_DESCRIPTION, Budget
from thetalab.data.files.refusals import unknown_numbers
from thetalab.data.files.variables import ACTIVATION_KEY, Variable, name_order, not_real, text_variable
from thetalab.locale import N_, _

PICKLE = N_(
    "it holds pickled Python objects, which can run code and so are never opened. "
    "Give a model to thetalab.from_model(model) in Python, or save each matrix as a plain array of numbers, "
    "as in numpy.savez('mine.npz', Theta1=Theta1, y=y.astype(int))."
)
IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
BFLOAT16, FLOAT8 = "V2", "V1"  # numpy has no such types, so it keeps them as plain bytes.
TENSOR_TYPES = {f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "IU" for size in (1, 2, 4, 8)}
TENSOR_TYPES |= {"F16": "<f2", "F32": "<f4", "F64": "<f8", "BF16": BFLOAT16, "BOOL": "u1"}
NPY_HEADER_SIZES = {npy.magic(1, 0): "<H", npy.magic(2, 0): "<I", npy.magic(3, 0): "<I"}
PIECE = 1 << 20  # This many bytes are read at a time.


def pieces(stream: IO[bytes], count: int) -> Iterator[bytes]:
    """Yield the next `count` bytes, a little at a time, so that a header that promises too much costs nothing."""
    while count > 0:
        if not (piece := stream.read(min(count, PIECE))):
            raise EOFError
        count -= len(piece)
        yield piece


def unpack(stream: IO[bytes], layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, b"".join(pieces(stream, struct.calcsize(layout))))


def read_array(stream: IO[bytes], dtype: DTypeLike, shape: tuple[int, ...], by_columns: bool, budget: Budget) -> Array:
    """Return the next array of raw numbers in the stream, after charging its size to the budget."""
    budget.charge(shape)
    data = bytearray()
    for piece in pieces(stream, prod(shape) * np.dtype(dtype).itemsize):
        data += piece
    return np.frombuffer(data, dtype).reshape(shape, order="F" if by_columns else "C")


def from_bfloat16(values: Array) -> Array:
    """Return bfloat16 values as float32. A bfloat16 is the upper half of a float32."""
    return (values.view("<u2").astype(np.uint32) << 16).view(np.float32)


def read_npy(stream: IO[bytes], budget: Budget) -> Iterator[Variable]:
    """Yield the array in an .npy file, or several if numpy.save was called repeatedly on the open file."""
    count = 0
    while magic := stream.read(8):
        budget.charge_variable()
        (size,) = unpack(stream, NPY_HEADER_SIZES[magic])
        header = io.BytesIO(struct.pack("<I", size) + stream.read(min(size, PIECE)))
        try:
            shape, by_columns, dtype = npy.read_array_header_2_0(header)
        except (SyntaxError, TokenError, TypeError) as error:
            raise ValueError(magic) from error
        if dtype.hasobject:
            raise InputError(_(PICKLE))
        if dtype.kind not in "biufc":
            budget.charge_bytes(prod(shape) * dtype.itemsize)
        values = read_array(stream, dtype, shape, by_columns, budget)
        if dtype == BFLOAT16:
            values = from_bfloat16(values)
        elif dtype == FLOAT8:
            raise unknown_numbers("float8")
        elif dtype.kind in "SU" and values.ndim == 1 and np.strings.isdigit(values).all():
            values = values.astype(float)  # OpenML's MNIST has its labels as text.
        if dtype.kind == "U" and not shape:
            yield text_variable("", values.tobytes().decode("utf-32-le").rstrip("\0"))
        elif values.dtype.kind in "biufc" or (budget.keeps_words and dtype.kind in "SU"):
            count += 1
            yield Variable(f"#{count}" if count > 1 else "", not_real(shape) if dtype.kind == "c" else values)


def read_idx(stream: IO[bytes], budget: Budget) -> Iterator[Variable]:
    """Yield the one array in an IDX file, which is the format that MNIST comes in."""
    kind, dimensions = unpack(stream, ">xxBB")
    values = read_array(stream, IDX_TYPES[kind], unpack(stream, f">{dimensions}I"), False, budget)
    if stream.read(1):
        raise ValueError("There is more data than the header declares.")
    yield Variable("", values)


def read_safetensors(stream: IO[bytes], budget: Budget) -> Iterator[Variable]:
    """Yield the tensors in a safetensors file, and any text there that names the model's activation.

    The file is the length of some JSON, that JSON with each tensor's type, shape and place, and then the tensors.
    """
    (size,) = unpack(stream, "<Q")
    header = json.loads(b"".join(pieces(stream, min(size, MAX_DESCRIPTION))))
    notes = header.pop("__metadata__", None) or {}
    found = [text_variable(key, str(text)) for key, text in notes.items() if ACTIVATION_KEY.search(key)]
    for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
        budget.charge_variable()
        if entry["dtype"] not in TENSOR_TYPES:
            raise unknown_numbers(entry["dtype"].replace("F8_", "float8_").lower())
        start, shape = stream.tell() - 8 - size, tuple(map(index, entry["shape"]))
        values = read_array(stream, TENSOR_TYPES[entry["dtype"]], shape, False, budget)
        if entry["data_offsets"] != [start, start + values.nbytes]:
            raise ValueError(name)
        found.append(Variable(name, from_bfloat16(values) if entry["dtype"] == "BF16" else values))
    yield from sorted(found, key=name_order)  # The file has fc10 before fc2.
