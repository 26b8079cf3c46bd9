"""What a notebook sends to a check: JSON, followed by the bytes of any arrays.

The sender may be hostile, so reading builds only the types listed here, and runs none of its code.
"""

import json
import sys
from collections.abc import Callable, Mapping
from pathlib import Path, PurePath
from typing import Any

import numpy as np

LARGEST_MESSAGE = 2**27
ARRAY_KINDS = "biufcUSMm"
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}


def write(value: Any, keep: Callable[[Any], Any]) -> bytes:
    """`keep` is given whatever is not plain data, and returns JSON that stands for it."""
    writer = _Writer(keep)
    text = json.dumps(writer.node(value)).encode()
    if len(text) + writer.size > LARGEST_MESSAGE:
        raise ValueError(f"the result takes more than {LARGEST_MESSAGE // 2**20} MB")
    return b"".join([text, b"\n", *(array.ravel().view(np.uint8).data for array in writer.arrays)])


def read(message: bytes, kept: Callable[..., Any]) -> Any:
    """The value that `write` was given. `kept` turns what `keep` returned into an object."""
    end = message.index(b"\n")
    return _Reader(memoryview(message)[end + 1 :], kept).value(json.loads(message[:end]))


class _Writer:
    def __init__(self, keep: Callable[[Any], Any]) -> None:
        self._keep = keep
        self.arrays: list[np.ndarray] = []
        self.size = 0

    def node(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return self._array(np.asarray(value))
        if isinstance(value, np.generic):
            return ["scalar", self._array(np.asarray(value))]
        if value is None or isinstance(value, int | float | str):
            return value
        for name, kind in _COLLECTIONS.items():
            if isinstance(value, kind):
                return [name, *map(self.node, value)]
        if isinstance(value, Mapping):
            return ["dict", *([self.node(key), self.node(value[key])] for key in value)]
        if isinstance(value, bytes):
            return ["bytes", self._array(np.frombuffer(value, np.uint8))]
        if isinstance(value, range | slice):
            return [type(value).__name__, *map(self.node, (value.start, value.stop, value.step))]
        if isinstance(value, PurePath):
            return ["path", str(value)]
        if isinstance(value, np.random.Generator):
            return ["generator", int(value.integers(2**63))]
        if value is Ellipsis:
            return ["ellipsis"]
        return self._of_a_library(value) or ["kept", *self._keep(value)]

    def _of_a_library(self, value: Any) -> Any:
        """Neither library is imported for the sake of asking."""
        if pd := sys.modules.get("pandas"):
            if isinstance(value, pd.DataFrame):
                columns = [column.to_numpy() for _, column in value.items()]
                return ["table", *map(self.node, (columns, value.index, value.columns))]
            if isinstance(value, pd.Series):
                return ["series", *map(self.node, (value.to_numpy(), value.index, value.name))]
            if isinstance(value, pd.Index):
                return self._array(value.to_numpy())
            if value is pd.NA:
                return np.nan
        if tf := sys.modules.get("tensorflow"):
            if isinstance(value, tf.Tensor) and hasattr(value, "numpy"):
                return self._array(np.asarray(value))
            if isinstance(value, tf.TensorShape):
                return self.node(tuple(value))
        return None

    def _array(self, array: np.ndarray) -> Any:
        if array.dtype.kind not in ARRAY_KINDS or not array.itemsize:
            return ["objects", array.shape, *map(self.node, array.ravel().tolist())]
        self.arrays.append(array)
        self.size += array.nbytes
        return ["array", array.dtype.str, array.shape, self.size - array.nbytes, self.size]


class _Reader:
    def __init__(self, data: memoryview, kept: Callable[..., Any]) -> None:
        self._data, self._kept = data, kept

    def value(self, node: Any) -> Any:
        if node is None or isinstance(node, int | float | str):
            return node
        kind, *items = node
        if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](map(self.value, items))
        match node:
            case ["array", str(code), shape, start, end] if np.dtype(code).kind in ARRAY_KINDS:
                return np.frombuffer(self._data[start:end], code).reshape(shape).copy()
            case ["objects", shape, *items]:
                return np.fromiter(map(self.value, items), object).reshape(shape)
            case ["scalar", array]:
                return self._array(array)[()]
            case ["bytes", array]:
                return self._array(array).tobytes()
            case ["dict", *pairs]:
                return {self.value(key): self.value(item) for key, item in pairs}
            case ["range" | "slice", *ends]:
                return (range if kind == "range" else slice)(*map(self.value, ends))
            case ["path", str(path)]:
                return Path(path)
            case ["generator", int(seed)]:
                return np.random.default_rng(seed)
            case ["ellipsis"]:
                return ...
            case ["table", ["list", *columns], index, names]:
                import pandas as pd

                table = pd.DataFrame(dict(enumerate(map(self._array, columns))), self._array(index))
                return table.set_axis(self._array(names), axis=1)
            case ["series", values, index, name]:
                import pandas as pd

                return pd.Series(self._array(values), self._array(index), name=self.value(name))
            case ["kept", *description]:
                return self._kept(*description)
        raise ValueError("not a value")

    def _array(self, node: Any) -> Any:
        if type(array := self.value(node)) is not np.ndarray:
            raise ValueError("not an array")
        return array
