"""Refuse a list where a public function takes one value, before it fails far from the cause."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from contextvars import copy_context
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from logmine.failure import ErrorKind, LogmineError

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def refusing_lists(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """An argument takes several values if its annotation names `Sequence` or `Mapping`."""

    @wraps(function)
    def checked(*values: Arguments.args, **named: Arguments.kwargs) -> Answer:
        if any(map(_is_several, [*values, *named.values()])):
            for name, annotation, value in _given(function, values, named):
                plural = "Mapping" if isinstance(value, Mapping) else "Sequence"
                if _is_several(value) and plural not in str(annotation):
                    raise _one_expected(function.__name__, name, value)
        return copy_context().run(function, *values, **named)  # see `selection.USERS`

    return checked


def _is_several(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def _given(
    function: Callable[..., object], values: tuple[Any, ...], named: dict[str, Any]
) -> Iterator[tuple[str, object, object]]:
    import inspect

    from logmine.api.selection import Selection

    signature = inspect.signature(function)
    for name, value in signature.bind(*values, **named).arguments.items():
        parameter = signature.parameters[name]
        if parameter.kind is parameter.VAR_KEYWORD:
            shared = Selection.__annotations__
            yield from ((key, shared[key], value[key]) for key in value if key in shared)
        else:
            yield name, parameter.annotation, value


def _one_expected(function: str, name: str, value: object) -> LogmineError:
    message = (
        f"{function}() takes one value for `{name}`, not a {type(value).__name__}. "
        "Call it once for each."
    )
    return LogmineError(ErrorKind.USAGE, "invalid_value", message, f"help(logmine.{function})")
