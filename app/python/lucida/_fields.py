"""Gives materials and lights an attribute for each of their declared fields."""

import difflib
from collections.abc import Callable, Iterable
from typing import Any


def unknown_field(key: str, owner: str, known: Iterable[str]) -> ValueError:
    near = " or ".join(difflib.get_close_matches(key, list(known)))
    return ValueError(f"{owner} has no field {key!r}" + (f": did you mean {near}?" if near else ""))


def add_fields(
    owner: type, specs: Iterable[tuple[str, str, str, str]], read: Callable[[Any, str], Any]
) -> None:
    """Setting one calls the owner's `update`."""

    def field(key: str, doc: str) -> property:
        return property(
            lambda item: read(item, key), lambda item, value: item.update(**{key: value}), doc=doc
        )

    for key, kind, meaning, accepted in specs:
        doc = "A picture file, an array or None." if kind == "path" else f"{meaning} It takes {accepted}."
        setattr(owner, key, field(key, doc.strip()))
