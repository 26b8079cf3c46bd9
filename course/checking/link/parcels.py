"""What a check sends to a notebook: a pickle, which is safe in this direction alone.

No code of a check's crosses, except its props: the modules whose names end in "props". Any other
function of a lesson's is lent, so that the notebook can call it and cannot read it.
"""

import inspect
import io
import pickle
import sys
from collections.abc import Callable
from functools import cache, partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from course.checking import keras_props
from course.errors import CourseError

PRIVATE = ("course.lessons.", "course.own_lesson_", "course.numerics.")


def pack(value: Any, refer: Callable[[Any], Any]) -> bytes:
    """`refer` gives a reference for whatever is not to be copied, and otherwise None."""
    packer = _Packer(parcel := io.BytesIO(), protocol=5)
    packer.persistent_id = refer  # type: ignore[method-assign]
    packer.dump(value)
    return parcel.getvalue()


def unpack(parcel: bytes, follow: Callable[[Any], Any]) -> Any:
    unpacker = _Unpacker(io.BytesIO(parcel))
    unpacker.persistent_load = follow  # type: ignore[method-assign]
    return unpacker.load()


def must_be_lent(value: Any) -> bool:
    if type(value) is FunctionType:
        return "<" in value.__qualname__ or _is_private(value)
    # These would take along whatever they are bound to.
    is_method = type(value) is MethodType and not isinstance(value.__self__, type)
    return is_method or type(value) is partial


class _Packer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.ndarray and value.dtype.kind in "biuf":
            # With fewer copies than NumPy's own way, and writable whatever it was.
            content = pickle.PickleBuffer(np.require(value, requirements=["C", "W"]).data)
            return np.ndarray, (value.shape, value.dtype.str, content)
        if isinstance(value, np.random.Generator):
            # Its state would foretell the check's later draws.
            return np.random.default_rng, (int(value.integers(2**63)),)
        if (keras := sys.modules.get("keras")) and isinstance(value, keras.Model):
            description = keras.saving.serialize_keras_object(value)
            return keras_props.from_description, (description, value.get_weights())
        if isinstance(value, type | FunctionType) and _is_prop(value):
            return _prop, (value.__module__, _source_of(value.__module__), value.__qualname__)
        if isinstance(value, type) and _is_private(value):
            raise CourseError(
                f"A check cannot hand the notebook a `{value.__name__}`, because its class is "
                "among the checks. Move the class to props.py."
            )
        return NotImplemented


class _Unpacker(pickle.Unpickler):
    """A subclass, because the built-in class takes no attributes."""


def _is_prop(code: Any) -> bool:
    return str(code.__module__).startswith(PRIVATE) and code.__module__.endswith("props")


def _is_private(code: Any) -> bool:
    return str(code.__module__).startswith(PRIVATE) and not _is_prop(code)


@cache
def _source_of(module: str) -> str:
    return inspect.getsource(sys.modules[module])


def _prop(module: str, source: str, name: str) -> Any:
    """A grading kernel cannot see the folder that holds the props, so they bring their source."""
    if module not in sys.modules:
        props = sys.modules[module] = ModuleType(module)
        exec(compile(source, module, "exec"), vars(props))
    return getattr(sys.modules[module], name)
