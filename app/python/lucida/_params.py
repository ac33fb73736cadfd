"""A scene's parameters, under the keys that `lucida list` shows."""

import os
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

from . import _lucida
from ._arrays import FAR, as_array, check_range, radiance
from ._values import name_text, value_text

_PICTURE_KEYS = ("env.source", "background.source")


def _param_value(key: str, value: Any) -> str | _lucida.Picture:
    kind = _lucida.parameter(name_text(key, "a parameter's key"))[1]
    if key in _PICTURE_KEYS and not isinstance(value, str | os.PathLike):
        value = as_array(value, key)
        if value.ndim > 1:
            return radiance(value, key)
        text = value_text(value, key, "color")
        check_range(value, key, 0, FAR if key == "env.source" else 1)
        return text
    return value_text(value, key, kind)


def param_values(params: Mapping[str, Any] | None) -> dict[str, str | _lucida.Picture]:
    """Leaves out those that are None."""
    return {key: _param_value(key, value) for key, value in (params or {}).items() if value is not None}


class Params(MutableMapping[str, Any]):
    """The parameters that were set on a scene, and that are saved with it.

    Any key of `lucida list` can be read: one that was not set gives what a render would use. Deleting a key,
    or setting it to None, brings that default back.
    """

    __slots__ = ("_core",)

    def __init__(self, core: _lucida.Scene) -> None:
        self._core = core

    def __getitem__(self, key: str) -> Any:
        return self._core.param(name_text(key, "a parameter's key"))

    def __setitem__(self, key: str, value: Any) -> None:
        if value is None:
            del self[key]
        else:
            self._core.set_params(param_values({key: value}), False)

    def __delitem__(self, key: str) -> None:
        self._core.reset_param(name_text(key, "a parameter's key"))

    def __contains__(self, key: object) -> bool:
        return key in self._core.given_params()

    def __iter__(self) -> Iterator[str]:
        return iter(self._core.given_params())

    def __len__(self) -> int:
        return len(self._core.given_params())

    def __repr__(self) -> str:
        return f"<lucida.Params {dict(self)}>"
