"""This reads HDF5 files: MATLAB's -v7.3, Octave's -hdf5 and Keras's .h5.

A damaged file can crash or hang the HDF5 library. So this module is run as a program of its own, which
copies the file's arrays into a .npz. It imports nothing of ThetaLab, and so runs from any folder.
"""

import os
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from itertools import islice
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

SECONDS = 20  # The program is stopped after this long.
OWN_BYTES = 200_000_000  # What this program may take beside the array that it is copying.
MOST_CHUNKS = 2000  # One read takes at most this many of a dataset's chunks.


def convert(source: Path, target: Path, numbers: int, variables: int) -> None:
    """Write the arrays of `source` to `target`, stopping just past either limit."""
    command = [sys.executable, "-P", __file__, str(source), str(target), str(numbers), str(variables)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "HDF5_PLUGIN_PRELOAD": "::"}
    subprocess.run(command, env=environment, capture_output=True, timeout=SECONDS, check=True)


def walk(node: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Yield each node's name, with its dataset if it holds numbers. Nothing that points to another file is followed."""
    import h5py

    if isinstance(node, h5py.Group):
        yield name, None
        for key in own_keys(node):
            if "OCTAVE_NEW_FORMAT" not in node.attrs:
                yield from walk(node[key], f"{name}/{key}".lstrip("/"))
            elif key == "value":
                yield from walk(node[key], name)
    elif not isinstance(node, h5py.Dataset) or node.external or node.is_virtual or not node.size:
        yield name, None
    elif h5py.check_ref_dtype(node.dtype):  # A cell array.
        for k, index in enumerate(np.ndindex(node.shape), 1):
            yield from walk(node.file[node[index]], f"{name}{{{k}}}")
    else:
        is_text = node.attrs.get("MATLAB_class") == b"char" or "MATLAB_empty" in node.attrs
        is_numeric = node.dtype.kind in "biuf" or node.dtype in ("V1", "V2")  # Keras's float8 and bfloat16.
        yield name, node if is_numeric and not is_text else None


def limit_memory(unpacked: int) -> None:
    """Limit this process to the memory that copying an array of `unpacked` bytes needs. Only Linux can do that.

    The HDF5 library unpacks a chunk whole, whatever size was declared for it.
    """
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        wanted = OWN_BYTES + 3 * unpacked
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if hard < 0 else min(wanted, hard), hard))


def slabs(dataset: Any, place: tuple[int, ...] = ()) -> Iterator[Any]:
    """Yield a dataset's numbers in order, a few chunks at a time. The library takes kilobytes for each chunk."""
    axis = len(place)
    limit_memory(dataset.nbytes)
    if not dataset.chunks:
        yield dataset[()]
        return
    later_axes = zip(dataset.shape[axis + 1 :], dataset.chunks[axis + 1 :], strict=True)
    across = prod(-(-size // chunk) for size, chunk in later_axes)  # The chunks that one row of this axis crosses.
    if across > MOST_CHUNKS:
        for row in range(dataset.shape[axis]):
            yield from slabs(dataset, (*place, row))
    else:
        rows = dataset.chunks[axis] * (MOST_CHUNKS // across)
        for start in range(0, dataset.shape[axis], rows):
            yield dataset[(*place, slice(start, start + rows))]


def main(source: str, target: str, numbers: int, variables: int) -> None:
    """Copy the arrays of the HDF5 file `source` into the .npz `target`. `convert` runs this in its own process."""
    import h5py

    limit_memory(0)
    with h5py.File(source, "r", locking=False) as file, zipfile.ZipFile(target, "w") as archive:
        # MATLAB and Octave store arrays column by column, which HDF5 shows as their transposes.
        by_columns = file.userblock_size > 0 or any("OCTAVE_NEW_FORMAT" in file[key].attrs for key in own_keys(file))
        if config := file.attrs.get("model_config"):  # Keras's description of its layers.
            with archive.open("model_config.npy", "w") as member:
                np.save(member, config.decode() if isinstance(config, bytes) else str(config))
        for name, dataset in islice(walk(file, ""), variables + 1):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                if dataset is None:
                    np.save(member, np.empty(0))
                    continue
                shape = dataset.shape[::-1] if by_columns else dataset.shape
                header = {"descr": dataset.dtype.str, "fortran_order": by_columns, "shape": shape}
                np.lib.format.write_array_header_1_0(member, header)
                numbers -= prod(shape)
                if numbers < 0:  # The reader refuses it at this header.
                    return
                for slab in slabs(dataset):
                    member.write(np.ascontiguousarray(slab).data)


def own_keys(group: Any) -> list[str]:
    """Return the group's members that lie in this file, without MATLAB's own "#refs#"."""
    import h5py

    return [key for key in group if isinstance(group.get(key, getlink=True), h5py.HardLink) and key[0] != "#"]


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
