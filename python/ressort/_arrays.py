"""The arrays of bodies. They are copies, so an edit in place must not pass for a change."""

from __future__ import annotations

from typing import Any

import numpy as np


class Reading(np.ndarray):  # type: ignore[type-arg, unused-ignore]
    """A read-only array on which `+=` and the like give a new one, to be assigned back."""

    def __setitem__(self, key: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError(
                "this array is a reading: change a .copy() of it, and assign that back"
            )
        super().__setitem__(key, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def _in_place(operation: np.ufunc) -> Any:
    return lambda self, other: operation(self, other, out=self if self.flags.writeable else None)


for _name, _operation in [
    ("__iadd__", np.add),
    ("__isub__", np.subtract),
    ("__imul__", np.multiply),
    ("__itruediv__", np.true_divide),
    ("__imod__", np.remainder),
]:
    setattr(Reading, _name, _in_place(_operation))
