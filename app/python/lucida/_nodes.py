"""The nodes of a scene: models, their parts, groups and lights."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import numpy.typing as npt

from . import _lucida
from ._arrays import ArrayLike, Floats, affine, as_array, numbers, triple
from ._fields import add_fields, unknown_field
from ._material import Material
from ._values import Triple, name_text, value_text

if TYPE_CHECKING:
    from ._scene import Scene

NO_NORMALS = np.empty((0, 3), np.float32)
_LIGHT_KINDS = {key: kind for key, kind, _, _ in _lucida.light_fields()}
_KIND_ALIASES = {"rect": "rectangle", "area": "rectangle", "disk": "disc"}


def node_at(scene: Scene, index: int) -> Node:
    return (Light if scene._core.kind(index) == "light" else Node)(scene, index)


def find(scene: Scene, top: int | None, name: str) -> Node:
    index = scene._core.find(name_text(name, "a name"), top)
    if index is None:
        names = [scene._core.name(below) for below in scene._core.below(True, top)[:21]]
        listed = ", ".join(map(repr, names[:20])) + ", ..." * (len(names) > 20)
        raise ValueError(f"there is no node {name!r}" + (f" among {listed}" if names else ""))
    return node_at(scene, index)


def bounds(scene: Scene, top: int | None) -> Floats | None:
    box = scene._core.bounds(top)
    return None if box is None else np.array(box)


class Node:
    """A model, a part of one, or a group. Once it is removed from its scene, using it raises ValueError."""

    __slots__ = ("_core", "_index", "_scene")

    def __init__(self, scene: Scene, index: int) -> None:
        self._scene = scene
        self._core = scene._core
        self._index = index

    @property
    def name(self) -> str:
        """What `find` and the viewer know it by."""
        return self._core.name(self._index)

    @name.setter
    def name(self, name: str) -> None:
        self._core.rename(self._index, name_text(name, "a name"))

    @property
    def id(self) -> int:
        """Its value in `object_id`, if it is or holds one mesh, and in `instance_id`, if it has no parent."""
        return self._core.id(self._index)

    @property
    def ids(self) -> list[int]:
        """The values in the `object_id` layer of all that it holds."""
        below = [self._index, *self._core.below(True, self._index)]
        return [self._core.id(i) for i in below if self._core.kind(i) in ("mesh", "sphere", "light")]

    @property
    def hidden(self) -> bool:
        """Hides it, with all that is under it."""
        return self._core.hidden(self._index)

    @hidden.setter
    def hidden(self, hidden: bool) -> None:
        self._core.set_hidden(self._index, bool(hidden))

    @property
    def parent(self) -> Node | None:
        """None at the top of the scene. A node that gets another stays where it is in the world."""
        index = self._core.parent(self._index)
        return None if index is None else node_at(self._scene, index)

    @parent.setter
    def parent(self, parent: Node | None) -> None:
        if parent is not None and (not isinstance(parent, Node) or parent._scene is not self._scene):
            raise ValueError(f"a parent is a node of the same scene or None, not {parent!r}")
        self._core.set_parent(self._index, None if parent is None else parent._index)

    @property
    def children(self) -> list[Node]:
        """The nodes just under it."""
        return [node_at(self._scene, index) for index in self._core.below(False, self._index)]

    @property
    def descendants(self) -> list[Node]:
        """All the nodes under it, nearest first."""
        return [node_at(self._scene, index) for index in self._core.below(True, self._index)]

    def find(self, name: str) -> Node:
        """The nearest node under it with that name, or with a path such as "door/handle"."""
        return find(self._scene, self._index, name)

    def copy(self) -> Node:
        """Another in the same place, which shares its meshes and materials and so takes almost no memory."""
        return node_at(self._scene, self._core.duplicate(self._index))

    def remove(self) -> None:
        """Takes it out of its scene, with all that is under it."""
        self._core.remove(self._index)

    @property
    def position(self) -> Triple:
        """Of its origin, in its parent's coordinates."""
        return self._core.placement(self._index)[0]

    @position.setter
    def position(self, position: ArrayLike) -> None:
        self._core.place(self._index, 0, triple(position, "position"))

    @property
    def rotation(self) -> Triple:
        """Degrees about X, Y and Z from how its file has it. It turns about Z first, and about Y last."""
        return self._core.placement(self._index)[1]

    @rotation.setter
    def rotation(self, degrees: ArrayLike) -> None:
        self._core.place(self._index, 1, triple(degrees, "rotation"))

    @property
    def scale(self) -> Triple:
        """Multiplies its size along its own axes. It also takes one number."""
        return self._core.placement(self._index)[2]

    @scale.setter
    def scale(self, scale: ArrayLike) -> None:
        factors = as_array(scale, "scale")
        self._core.place(self._index, 2, triple(factors.repeat(3) if factors.ndim == 0 else factors, "scale"))

    @property
    def matrix(self) -> Floats:
        """The 4x4 matrix from its coordinates to the world's."""
        return np.frombuffer(self._core.matrix(self._index)).reshape(4, 4)

    @matrix.setter
    def matrix(self, matrix: ArrayLike) -> None:
        self._core.set_matrix(self._index, affine(matrix, "matrix"))

    @property
    def bounds(self) -> Floats | None:
        """The lowest and the highest corner of what shows of it, in the world; None if nothing does."""
        return bounds(self._scene, self._index)

    @property
    def materials(self) -> list[Material]:
        """Those of all that it holds, once each."""
        used = map(self._core.material_of, [self._index, *self._core.below(True, self._index)])
        return [Material._of(self._scene, index) for index in dict.fromkeys(used) if index is not None]

    @property
    def material(self) -> Material:
        """Its only material. Setting it gives one to all that it holds."""
        materials = self.materials
        if len(materials) != 1:
            raise ValueError(f"{self.name!r} has {len(materials)} materials: see its `materials`")
        return materials[0]

    @material.setter
    def material(self, material: Material) -> None:
        if not isinstance(material, Material):
            raise ValueError(f"material takes a lucida.Material, not {material!r:.60}")
        material._give_to(self._scene, self._index)

    @property
    def vertices(self) -> npt.NDArray[np.float32]:
        """A read-only (n, 3) copy of its only mesh's. Setting them is `set_vertices`."""
        return np.frombuffer(self._core.vertices(self._index), np.float32).reshape(-1, 3)

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self.set_vertices(vertices)

    @property
    def faces(self) -> npt.NDArray[np.uint32]:
        """A read-only (m, 3) copy of its only mesh's triangles."""
        return np.frombuffer(self._core.faces(self._index), np.uint32).reshape(-1, 3)

    def set_vertices(self, vertices: ArrayLike, normals: ArrayLike | None = None) -> None:
        """Moves the vertices of a mesh from `add_mesh`, and of its copies. Its tree is only refitted.

        A smooth mesh that is given no `normals` gets new ones from its faces.
        """
        self._core.set_vertices(
            self._index,
            numbers(vertices, "vertices", None, 3, dtype=np.float32),
            NO_NORMALS if normals is None else numbers(normals, "normals", None, 3, dtype=np.float32),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and other._core is self._core and other._index == self._index

    def __hash__(self) -> int:
        return hash((self._core, self._index))

    def __repr__(self) -> str:
        if not self._core.has_node(self._index):
            return f"<lucida.{type(self).__name__}, removed>"
        return f"<lucida.{type(self).__name__} {self.name!r}, id {self.id}>"


def light_values(fields: Mapping[str, Any], position: Triple) -> dict[str, str | _lucida.Picture]:
    """With `target` and `size` turned into the fields that they stand for."""
    fields = dict(fields)
    for key in ("position", "direction"):
        if key in fields:
            fields[key] = triple(fields[key], key)
    if "target" in fields:
        fields["direction"] = np.subtract(
            triple(fields.pop("target"), "target"), fields.get("position", position)
        )
    if "direction" in fields and not any(fields["direction"]):
        raise ValueError("a light needs a direction that is not zero, or a target away from its position")
    if "size" in fields:
        size = as_array(fields.pop("size"), "size")
        fields["width"], fields["height"] = numbers(size.repeat(2) if size.ndim == 0 else size, "size", 2)
        fields.setdefault("radius", fields["width"] / 2)
    if "kind" in fields:
        fields["kind"] = _KIND_ALIASES.get(name_text(fields["kind"], "kind").lower(), fields["kind"])
    for key in fields.keys() - _LIGHT_KINDS.keys():
        raise unknown_field(key, "a light", [*_LIGHT_KINDS, "target", "size"])
    return {key: value_text(value, key, _LIGHT_KINDS[key]) for key, value in fields.items()}


class Light(Node):
    """A node that shines, with the fields that project files name. Its position is in the world."""

    __slots__ = ()

    kind: str
    color: Any
    temperature: float
    intensity: float
    radius: float
    width: float
    height: float
    roll: float
    spread: float
    angle: float
    camera_visible: bool
    outer_angle: float
    inner_angle: float
    range: float
    direction: Any

    def update(self, **fields: Any) -> None:
        """Sets several fields, as `add_light` takes them. If one is refused, none changes."""
        self._core.change_light(self._index, light_values(fields, self.position))

    def look_at(self, target: ArrayLike) -> None:
        """Turns it towards a point."""
        self.update(target=target)


add_fields(Light, _lucida.light_fields(), lambda item, key: item._core.light_value(item._index, key))
