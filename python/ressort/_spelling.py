"""A misspelt argument of a Python function is refused as one of the compiled module is."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import ParamSpec, TypeVar

from ._ressort import _refuse

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def spell_checked(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    known = [name for name in signature(function).parameters if name != "self"]

    @wraps(function)
    def checked(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
        for name in keywords:
            if name not in known:
                _refuse(function.__qualname__, name, known)
        return function(*arguments, **keywords)

    return checked
