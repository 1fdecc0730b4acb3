"""Help with arguments: the right name for a misspelt one, and the options that a method takes."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from inspect import signature
from textwrap import fill
from types import MethodDescriptorType
from typing import Any, ParamSpec, TypeVar

from ._ressort import _defaults, _refuse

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


def _suggesting(method: Callable[..., _Result]) -> Callable[..., _Result]:
    """The compiled module finds a required argument missing before it looks at the keywords."""

    @wraps(method)
    def suggesting(*arguments: Any, **keywords: Any) -> _Result:
        try:
            return method(*arguments, **keywords)
        except TypeError:
            missing = [name for name in _required(method)[len(arguments) :] if name not in keywords]
            for name in keywords.keys() - signature(method).parameters.keys():
                for right in get_close_matches(name, missing, n=1, cutoff=0.7):
                    text = f"{method.__name__}: unexpected argument '{name}'."
                    raise TypeError(f"{text} Did you mean '{right}'?") from None
            raise

    return suggesting


def _required(method: Callable[..., Any]) -> list[str]:
    named = (it for it in signature(method).parameters.values() if it.kind < it.VAR_POSITIONAL)
    return [it.name for it in named if it.default is it.empty]


def _options(method: Callable[..., Any], defaults: dict[str, Any]) -> str:
    for group in ("matter", "surface"):
        defaults = defaults.pop(group, {}) | defaults
    required = _required(method)
    listed = (
        f"{name}={it!r}".replace(" ", "") for name, it in defaults.items() if name not in required
    )
    return fill(f"Options, with their defaults: {', '.join(listed)}.", 88)


def explain_methods(*classes: type) -> None:
    """Has their methods suggest names and list options, but not those that run in every frame."""
    defaults = _defaults()
    for owner in classes:
        for name, method in list(vars(owner).items()):
            is_hurried = name.startswith(("_", "advance", "step", "cast_", "query_", "aim_camera"))
            if is_hurried or not isinstance(method, MethodDescriptorType):
                continue
            if any(it.kind == it.VAR_KEYWORD for it in signature(method).parameters.values()):
                explained = _suggesting(method)
                explained.__module__ = owner.__module__
                if name in defaults:
                    explained.__doc__ = f"{method.__doc__}\n\n{_options(method, defaults[name])}"
                setattr(owner, name, explained)
