"""A scene in terms that both renderers have, and the shapes to build one from."""

import itertools
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Diffuse:
    albedo: Triple


@dataclass(frozen=True)
class Metal:
    """GGX with alpha = roughness squared, Schlick's Fresnel term and no multiple scattering."""

    color: Triple
    roughness: float


@dataclass(frozen=True)
class Glass:
    """A solid. The coefficients of its inside are per unit of distance."""

    ior: float
    absorption: Triple = (0, 0, 0)
    scattering: Triple = (0, 0, 0)
    anisotropy: float = 0
    roughness: float = 0
    #: Of the solid that it lies in. Only Mitsuba is told: Lucida has to find that out.
    outer_ior: float = 1

    @property
    def extinction(self) -> Array:
        return np.asarray(np.add(self.absorption, self.scattering), dtype=np.float64)


@dataclass(frozen=True)
class Emitter:
    """Black, and shining from its front face."""

    radiance: Triple


Material = Diffuse | Metal | Glass | Emitter


@dataclass(frozen=True)
class Shape:
    """Flat-shaded triangles, indexed [triangle, corner, axis], counter-clockwise from the front."""

    corners: Array
    material: Material


@dataclass(frozen=True)
class PointLight:
    position: Triple
    intensity: Triple


@dataclass(frozen=True)
class Scene:
    shapes: list[Shape]
    max_bounces: int
    points: list[PointLight] = field(default_factory=list)
    #: Equirectangular radiance in Lucida's convention, indexed [row, column, channel].
    environment: Array | None = None
    eye: Triple = (0.4, 2.0, 4.6)
    target: Triple = (0, 0.55, 0)
    #: Vertical, in degrees.
    fov: float = 32
    #: Lucida traces photons, whether they pay or not.
    photons: bool = False
    #: Mitsuba traces from the lights. It then shows glass and mirrors as black, so none may be in view.
    from_lights: bool = False


def quad(centre: Triple | Array, u: Triple | Array, v: Triple | Array) -> Array:
    """Spans centre ± u ± v, and faces cross(u, v)."""
    signs = np.array([[[-1, -1], [1, -1], [1, 1]], [[-1, -1], [1, 1], [-1, 1]]], dtype=float)
    return np.asarray(centre + signs @ np.array([u, v]), dtype=np.float64)


def box(centre: Triple, half: Triple, degrees: float) -> Array:
    """Turned about +Y."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    x, y, z = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]]) * np.array(half)[:, None]
    sides = [(x, y, z), (y, z, x), (z, x, y), (-x, z, y), (-y, x, z), (-z, y, x)]
    return np.concatenate([quad(np.array(centre) + out, u, v) for out, u, v in sides])


def ball(centre: Triple, radius: float) -> Array:
    """An octahedron, subdivided three times into 512 facets."""
    faces = np.array([np.diag(s)[:: np.prod(s)] for s in itertools.product((1, -1), repeat=3)], dtype=float)
    for _ in range(3):
        middles = faces + np.roll(faces, -1, axis=1)
        middles /= np.linalg.norm(middles, axis=2, keepdims=True)
        six = np.concatenate([faces, middles], axis=1)
        faces = six[:, [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]]].reshape(-1, 3, 3)
    return np.asarray(centre + radius * faces, dtype=np.float64)
