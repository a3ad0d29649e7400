"""This reads what torch.save writes (torch/serialization.py): a pickle of tensors that point into runs of numbers.

Since PyTorch 1.6 the pickle and each run are members of a zip. Before that they followed one another.
"""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from typing import IO, Any

import numpy as np

from nncore import Array
from thetalab.data.errors import InputError
from thetalab.data.files.formats.binary import BFLOAT16, from_bfloat16, pieces, unpack
from thetalab.data.files.formats.pickles import Asked, read_pickle
from thetalab.data.files.limits import MAX_DESCRIPTION, MAX_NESTING, Budget
from thetalab.data.files.refusals import CONVOLUTIONAL, MAX_NAME, cannot_run, unknown_numbers
from thetalab.data.files.torch_layers import unknown_layers
from thetalab.data.files.variables import ACTIVATION_KEY, Variable, text_variable
from thetalab.locale import N_, _

OLD_MAGIC = re.compile(rb"(?s)\x80[\2-\5](\x95.{8})?\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19")
TYPES = {"Double": "f8", "Float": "f4", "Half": "f2", "BFloat16": BFLOAT16, "Bool": "u1", "Byte": "u1"}
TYPES |= {"Char": "i1", "Short": "i2", "Int": "i4", "Long": "i8"}
STORAGES = {f"torch.{kind}Storage": np.dtype(f"<{code}") for kind, code in TYPES.items()}
TENSORS = ("torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2")
PARAMETER = "torch._utils._rebuild_parameter"
# Checkpoints hold such harmless values beside their tensors, and they are passed over.
EXTRAS = re.compile(
    r"(collections|datetime|decimal|fractions|uuid|pathlib(\._local)?)\.\w+|time\.struct_time|zoneinfo\.ZoneInfo.*"
    r"|argparse\.Namespace|types\.SimpleNamespace|_codecs\.encode"
    r"|(builtins|__builtin__)\.((frozen)?set|list|tuple|dict|int|long|float|complex|bytes|bytearray|x?range|slice)"
    r"|torch\.(Size|device|b?float\d+|u?int\d+|bool|torch_version\.TorchVersion)"
    r"|numpy\.(dtype|ndarray|_?core\.(multiarray\.(scalar|_reconstruct)|numeric\._frombuffer))"
)
OTHER_NUMBERS = re.compile(r"torch\..*?(float[48]\w*|Q\w*Int\d|qint\d+|Complex\w*?(?=Storage))")
NUMBERED_ENTRY = re.compile(r"(^|/)\d+(/|$)")
WHOLE_MODEL = N_(
    "it holds {name}, as a whole saved model does. That is code, and is never run. Save only the weights, with "
    "torch.save(model.state_dict(), 'mine.pt'), or call thetalab.from_model(model) in Python."
)
OTHER_OBJECT = N_(
    "it holds {name}, which is not a plain tensor or value. Only its own code can open that, and code from a file is "
    "never run. Save the model without it."
)


def check_names(names: list[str]) -> None:
    """Raise an InputError if a pickle names more than tensors and plain values. An unknown layer is blamed first."""
    others = [name for name in names if name not in (*STORAGES, *TENSORS, PARAMETER) and not EXTRAS.fullmatch(name)]
    if layers := unknown_layers(others):
        raise InputError(cannot_run(layers[0]))
    if numbers := next(filter(None, map(OTHER_NUMBERS.match, others)), None):
        raise unknown_numbers(numbers[1])
    if others:
        is_model = any(name.startswith("torch.nn.modules") for name in others)
        raise InputError(_(WHOLE_MODEL if is_model else OTHER_OBJECT, name=others[0]))


def next_pickle(stream: IO[bytes]) -> Any:
    """Return what the stream's next pickle holds, or raise an InputError if it is too long or asks for code."""
    start, window = stream.tell(), io.BytesIO(stream.read(MAX_DESCRIPTION))
    names: list[str] = []
    try:
        found = read_pickle(window, names)
    except ValueError:
        if window.tell() == MAX_DESCRIPTION:
            raise InputError(_("it holds too much beside its tensors. Save model.state_dict() alone.")) from None
        raise
    finally:  # Also for a pickle that breaks off, since what it has asked for so far tells more than "damaged".
        check_names([name[:MAX_NAME] for name in dict.fromkeys(names)])
    stream.seek(start + window.tell())
    return found


def members(node: Any) -> list[tuple[Any, Any]]:
    """Return the keys and values of a pickled dictionary, or the indices and entries of a list."""
    if not isinstance(node, Asked):
        return list(enumerate(node))
    if node.name == "collections.OrderedDict" and node.arguments:  # As Python 2 wrote it.
        return node.arguments[0]
    if node.name == "collections.deque":
        return list(enumerate(node.items))
    return list(zip(node.items[::2], node.items[1::2], strict=True))


def leaves(node: Any, path: tuple[str, ...], seen: set[int], budget: Budget) -> Iterator[tuple[str, Any]]:
    """Yield the path and the value of each text under this node, and the path and the arguments of each tensor.

    `seen` holds the containers that have been visited, because a list may hold itself.
    """
    if isinstance(node, Asked) and node.name == PARAMETER:
        node = node.arguments[0]
    if isinstance(node, str):
        yield "/".join(path), node
    elif isinstance(node, Asked) and node.name in TENSORS:
        yield "/".join(path), tuple(node.arguments)
    elif isinstance(node, Asked | list | tuple) and id(node) not in seen and len(path) < MAX_NESTING:
        seen.add(id(node))
        pairs = members(node)
        budget.charge((len(pairs),))
        for key, value in pairs:
            if isinstance(key, str | int):
                yield from leaves(value, (*path, key[:MAX_NAME] if isinstance(key, str) else str(key)), seen, budget)


def contents(pickled: Any, budget: Budget) -> tuple[list[tuple[str, Any]], list[Variable]]:
    """Return each tensor's name and arguments, and any text that names the model's activation."""
    found = list(leaves(pickled, (), set(), budget))
    texts = [text_variable(name, leaf) for name, leaf in found if isinstance(leaf, str) and ACTIVATION_KEY.search(name)]
    return [(name, leaf) for name, leaf in found if isinstance(leaf, tuple)], texts


def storage_of(arguments: Any) -> tuple[str, np.dtype[Any], int]:
    """Return the key, the type and the length of the run of numbers that a tensor's arguments point into."""
    _word, kind, key, _device, length, *view = arguments[0].arguments
    if not isinstance(key, str) or not isinstance(length, int) or length < 0 or any(view):
        raise ValueError("This is no storage.")
    return key, STORAGES[kind.name], length


def read_run(stream: IO[bytes], size: int, budget: Budget) -> bytes:
    budget.charge_bytes(size)
    return b"".join(pieces(stream, size))


def variables_of(tensors: list[tuple[str, Any]], runs: Mapping[str, bytes], budget: Budget) -> Iterator[Variable]:
    """Yield each tensor as an array that looks into its run of numbers."""
    for name, arguments in tensors:
        key, dtype, _length = storage_of(arguments)
        offset, shape, steps = arguments[1:4]
        if not shape and NUMBERED_ENTRY.search(name):  # A history of training has thousands of single numbers.
            continue
        if len(shape) > MAX_NESTING or not all(isinstance(n, int) and 0 <= n < 2**31 for n in (offset, *shape, *steps)):
            raise ValueError(name)
        budget.charge_variable()
        budget.charge(shape)
        last_index = offset + sum((n - 1) * step for n, step in zip(shape, steps, strict=True))
        if last_index < len(runs[key]) // dtype.itemsize:
            strides = [step * dtype.itemsize for step in steps]
            values: Array = np.ndarray(shape, dtype, runs[key], offset * dtype.itemsize, strides)
            yield Variable(name, from_bfloat16(values) if dtype.kind == "V" else values)
        elif 0 not in shape:
            raise EOFError


def pytorch_folder(archive: zipfile.ZipFile) -> str:
    """Return the folder that holds the pickle and the runs, or "" if this zip is not PyTorch's."""
    folders = (name.removesuffix("data.pkl") for name in archive.namelist() if name.endswith("/data.pkl"))
    return next(folders, "")


def read_pytorch(archive: zipfile.ZipFile, folder: str, budget: Budget) -> Iterator[Variable]:
    if f"{folder}constants.pkl" in archive.namelist():
        if any("torch/nn/modules/conv" in name for name in archive.namelist()):
            raise InputError(_(CONVOLUTIONAL))
        raise InputError(_(WHOLE_MODEL, name="TorchScript"))
    with archive.open(f"{folder}data.pkl") as stream:
        tensors, texts = contents(next_pickle(stream), budget)
    runs = {}
    for key, dtype, length in {storage_of(arguments) for _name, arguments in tensors}:
        with archive.open(f"{folder}data/{key}") as stream:
            runs[key] = read_run(stream, length * dtype.itemsize, budget)
    yield from (*variables_of(tensors, runs, budget), *texts)


def read_old_pytorch(stream: IO[bytes], budget: Budget) -> Iterator[Variable]:
    _magic, _version, _computer, content, keys = (next_pickle(stream) for _count in range(5))
    tensors, texts = contents(content, budget)
    sizes = {key: dtype.itemsize for key, dtype, _length in (storage_of(arguments) for _name, arguments in tensors)}
    runs = {key: read_run(stream, unpack(stream, "<Q")[0] * sizes[key], budget) for key in map(str.strip, keys)}
    yield from (*variables_of(tensors, runs, budget), *texts)
