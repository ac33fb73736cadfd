"""Turns Python's values into the texts that fields and parameters are read from."""

import operator
import os
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

from . import _lucida
from ._arrays import as_array

PathLike: TypeAlias = str | os.PathLike[str]
Triple: TypeAlias = tuple[float, float, float]

LONGEST_SIDE = 16384


def name_text(name: Any, what: str) -> str:
    if not isinstance(name, str) or "\0" in name:
        raise ValueError(f"{what} takes a text with no NUL in it, not {name!r:.60}")
    name.encode(errors="surrogateescape")
    return name


def path_text(path: PathLike) -> str:
    return name_text(os.path.expanduser(os.fsdecode(path)), "a path")  # noqa: PTH111 (Path would drop a "./")


def value_text(value: Any, name: str, kind: str = "plain") -> str:
    """As it would be typed after --set. One number is a grey, if `kind` is "color"."""
    if isinstance(value, os.PathLike):
        # A file may be called "sky".
        return str(Path(path_text(value)).absolute())
    if isinstance(value, str):
        return path_text(value) if kind == "path" else name_text(value, name)
    if type(value) is tuple and len(value) == 3 and all(type(number) is float for number in value):
        return "{},{},{}".format(*value)
    if not isinstance(value, int | float):
        array = as_array(value, name)
        if array.shape not in ((), (3,)):
            raise ValueError(f"{name} takes one number or three, not the shape {array.shape}")
        value = array.tolist()
    if isinstance(value, list):
        return ",".join(str(float(number)) for number in value)
    return ",".join([str(value)] * (3 if kind == "color" else 1))


def picture_size(size: Any) -> tuple[int, int]:
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError):
        width = height = 0
    if not (1 <= width <= LONGEST_SIDE and 1 <= height <= LONGEST_SIDE):
        raise ValueError(
            f"a size is (width, height), each a whole number from 1 to {LONGEST_SIDE}, not {size!r}"
        )
    return width, height


def warn(messages: Iterable[str]) -> None:
    """Each is shown as coming from the script's own line."""
    for message in messages:
        level = 1
        while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
            level += 1
        warnings.warn(_lucida.without_controls(message), stacklevel=level)
