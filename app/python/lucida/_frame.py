"""A rendered picture and its layers."""

from __future__ import annotations

import functools
import io
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _lucida
from ._arrays import DLPACK_CPU, DLPACK_CUDA
from ._camera import Camera
from ._nodes import Node
from ._scene import Scene
from ._values import PathLike, path_text

GROUND_ID = -1
"""What the layers of ids hold where `ground.mode` shows a floor. They hold 0 for the background."""


class Layer:
    """An array on the renderer's device, with its top row first.

    `torch.from_dlpack(layer)` and `cupy.from_dlpack(layer)` share its memory, and may use it on any stream.
    `numpy.asarray(layer)` shares it on the CPU, and copies it from a GPU.
    """

    __slots__ = ("_core", "_name")

    def __init__(self, name: str, core: _lucida.Layer) -> None:
        self._name = name
        self._core = core

    @property
    def shape(self) -> tuple[int, ...]:
        """(height, width), and then the channels if there are several."""
        return tuple(self._core.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        """float32, or int32 for ids, or uint8 for `srgb`."""
        return np.dtype(self._core.dtype)

    @property
    def device(self) -> str:
        """Where it is: "cpu" or "cuda:N"."""
        return "cpu" if self._core.gpu < 0 else f"cuda:{self._core.gpu}"

    def numpy(self) -> npt.NDArray[Any]:
        """The same as `numpy.asarray(layer)`."""
        return self.__array__()

    def __array__(self, dtype: npt.DTypeLike | None = None, copy: bool | None = None) -> npt.NDArray[Any]:
        shares = self._core.gpu < 0 and not copy
        if copy is False and not (shares and (dtype is None or dtype == self.dtype)):
            raise ValueError(f"NumPy needs a copy of this {self.dtype} layer on {self.device}")
        return np.asarray((self._core if shares else self._core.copied(True)).lent(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CPU, 0) if self._core.gpu < 0 else (DLPACK_CUDA, self._core.gpu)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        # A layer is whole before it is handed out, so no stream has anything to wait for.
        moves = dl_device is not None and tuple(dl_device) != self.__dlpack_device__()
        if moves and (copy is False or dl_device != (DLPACK_CPU, 0)):
            raise BufferError(f"the layer is on {self.device}, and can be copied only to the CPU")
        core = self._core.copied(moves) if moves or copy else self._core
        return core.lent().__dlpack__(max_version=max_version)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if self._core.gpu < 0:
            raise AttributeError("the layer is on the CPU")
        return {
            "version": 3,
            "shape": self.shape,
            "typestr": self.dtype.str,
            "data": (self._core.address, False),
        }

    # Python's own comparison would make `frame.object_id == node.id` a plain False.
    def __eq__(self, other: object) -> Any:
        return self.numpy() == other

    def __ne__(self, other: object) -> Any:
        return self.numpy() != other

    def __getitem__(self, key: Any) -> Any:
        return self.numpy()[key]

    def __iter__(self) -> Any:
        return iter(self.numpy())

    def __len__(self) -> int:
        return self.shape[0]

    def __reduce__(self) -> Any:
        return np.asarray, (self.numpy(),)

    def __repr__(self) -> str:
        return f"<lucida.Layer {self._name}: {self.shape} {self.dtype} on {self.device}>"


class Frame:
    """A finished picture. It owns its layers, so later renders and edits do not change them.

    It has `color` and `srgb`, and the layers that `render` was asked for. Those but `albedo` are of the
    surface at each pixel's centre, and never a blend of two.
    """

    def __init__(self, core: _lucida.Frame, scene: Scene) -> None:
        self._core = core
        self._scene = scene
        self._layers = {name: Layer(name, layer) for name, layer in core.layers()}

    def __getitem__(self, name: str) -> Layer:
        if name == "srgb":
            return self.srgb
        if name not in self._layers:
            raise ValueError(
                f"the frame has no layer {name!r}: ask for it with render(..., layers=[{name!r}])"
            )
        return self._layers[name]

    __iter__ = None

    @property
    def layers(self) -> dict[str, Layer]:
        """By name: `color`, and those that were asked for."""
        return dict(self._layers)

    @property
    def color(self) -> Layer:
        """(height, width, 4) float32: linear RGB, premultiplied by alpha, as an EXR file has it."""
        return self["color"]

    @functools.cached_property
    def srgb(self) -> Layer:
        """(height, width, 4) uint8: exposed and tone mapped, as a PNG file has it."""
        return Layer("srgb", self._core.developed())

    @property
    def albedo(self) -> Layer:
        """(height, width, 3) float32: the colour of the first surface that is no mirror, over all samples."""
        return self["albedo"]

    @property
    def normal(self) -> Layer:
        """(height, width, 3) float32: the unit shading normal in the world, on the camera's side, or 0."""
        return self["normal"]

    @property
    def depth(self) -> Layer:
        """(height, width) float32: the distance along the view axis, which is infinite for the background."""
        return self["depth"]

    @property
    def position(self) -> Layer:
        """(height, width, 3) float32: in the world, and 0 for the background."""
        return self["position"]

    @property
    def object_id(self) -> Layer:
        """(height, width) int32: the `id` of the mesh's own node, and 0 for the background."""
        return self["object_id"]

    @property
    def instance_id(self) -> Layer:
        """(height, width) int32: the `id` of its highest ancestor, such as a whole model, or 0."""
        return self["instance_id"]

    @property
    def material_id(self) -> Layer:
        """(height, width) int32: the `id` of the material, and 0 for the background."""
        return self["material_id"]

    @property
    def flow(self) -> Layer:
        """(height, width, 2) float32: the pixels right and down to where the point is in `flow_to`."""
        return self["flow"]

    def mask(self, node: Node) -> npt.NDArray[np.bool_]:
        """Where the node, or anything under it, shows. It needs the layer `object_id`."""
        if node._scene._lineage is not self._scene._lineage:
            raise ValueError(f"{node!r} is of another scene")
        if not self._scene._core.has_node(node._index):
            return np.zeros(self.object_id.shape, np.bool_)
        return np.isin(self.object_id.numpy(), Node(self._scene, node._index).ids)

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
        return self._scene.size

    @property
    def spp(self) -> int:
        """The samples that each pixel got."""
        return self._core.samples

    @property
    def scene(self) -> Scene:
        """A copy of the scene as it was rendered, with that size and those parameters."""
        return self._scene.copy()

    @property
    def camera(self) -> Camera:
        """A copy of the camera as it was, whose matrices are for this frame's size."""
        return self.scene.camera

    def save(self, path: PathLike) -> None:
        """Writes a .png, .jpg, .exr or .pfm file as `lucida render` does, or all layers as a .npz file."""
        file = Path(path_text(path))
        if file.suffix.lower() != ".npz":
            self._core.save(path_text(path))
            return
        archive = io.BytesIO()
        arrays: dict[str, Any] = {name: layer.numpy() for name, layer in self._layers.items()}
        np.savez_compressed(archive, **arrays)
        _lucida.write_file(path_text(path), archive.getvalue())

    def _repr_png_(self) -> bytes:
        return self._core.png()

    def __reduce__(self) -> Any:
        raise TypeError("a Frame cannot be copied or pickled: use its `layers`, which pickle as NumPy arrays")

    def __repr__(self) -> str:
        width, height = self.size
        names = ", ".join(self._layers)
        return f"<lucida.Frame {width}x{height}, {self.spp} spp on {self.color.device}: {names}>"
