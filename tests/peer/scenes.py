"""The scenes that are compared, each about one part of light transport."""

from dataclasses import replace

import numpy as np
from description import Array, Diffuse, Emitter, Glass, Metal, PointLight, Scene, Shape, ball, box, quad

FLOOR = Shape(quad((0, 0, 0), (0, 0, 4), (4, 0, 0)), Diffuse((0.6, 0.6, 0.6)))


def sky(sun: float = 0) -> Array:
    """A sky whose colour changes along both axes, with a sun of one texel."""
    v, u = np.meshgrid((np.arange(64) + 0.5) / 64, (np.arange(128) + 0.5) / 128, indexing="ij")
    turn = 2 * np.pi * u
    image = np.stack([0.5 + 0.4 * np.sin(turn), 0.6 + 0.4 * np.cos(3 * turn) * v, 1.1 - v], axis=-1)
    image[17, 101] += sun * np.array([1, 0.9, 0.7])
    return image


def backdrop() -> list[Shape]:
    """Stripes to see through glass and in metal, and a lamp."""
    colors = [(0.8, 0.1, 0.1), (0.85, 0.85, 0.85), (0.05, 0.1, 0.5)]
    stripes = [
        Shape(quad((0.6 * i, 1, -1.5), (0.3, 0, 0), (0, 1, 0)), Diffuse(colors[i % 3])) for i in range(-4, 5)
    ]
    return [FLOOR, *stripes, Shape(quad((-0.5, 3, 0.8), (1, 0, 0), (0, 0, 1)), Emitter((4, 3.6, 3)))]


def diffuse() -> Scene:
    """A bright room, where a bounce too many or too few shows in the mean."""
    white = Diffuse((0.8, 0.8, 0.8))
    shapes = [
        Shape(quad((0, 0, 0), (0, 0, 1), (1, 0, 0)), white),
        Shape(quad((0, 2, 0), (1, 0, 0), (0, 0, 1)), white),
        Shape(quad((0, 1, -1), (1, 0, 0), (0, 1, 0)), white),
        Shape(quad((-1, 1, 0), (0, 1, 0), (0, 0, 1)), Diffuse((0.7, 0.1, 0.1))),
        Shape(quad((1, 1, 0), (0, 0, 1), (0, 1, 0)), Diffuse((0.1, 0.6, 0.15))),
        Shape(box((-0.35, 0.61, -0.3), (0.3, 0.6, 0.3), 20), white),
        Shape(ball((0.45, 0.36, 0.3), 0.35), Diffuse((0.2, 0.3, 0.8))),
        Shape(quad((0, 1.98, 0), (0.35, 0, 0), (0, 0, 0.35)), Emitter((8, 7, 5))),
    ]
    return Scene(shapes, max_bounces=4, eye=(0, 1, 3.2), target=(0, 1, 0), fov=40)


def metal(roughness: float = 0.4) -> Scene:
    shapes = [
        Shape(ball((-1.1, 0.51, 0), 0.5), Metal((0.95, 0.95, 0.95), 0.15)),
        Shape(ball((0, 0.61, 0.3), 0.6), Metal((1, 0.7, 0.3), roughness)),
        Shape(ball((1.15, 0.51, 0), 0.5), Metal((0.3, 0.5, 0.9), 0.8)),
        Shape(quad((0, 0.005, 1.2), (0, 0, 0.6), (1.5, 0, 0)), Metal((0.6, 0.6, 0.6), roughness)),
    ]
    return Scene(shapes + backdrop(), max_bounces=6, environment=0.3 * sky())


def two_solids(glass: Glass) -> Scene:
    shapes = [
        Shape(ball((-0.7, 0.66, 0.2), 0.65), glass),
        Shape(box((0.75, 0.51, 0.3), (0.45, 0.5, 0.45), 35), glass),
    ]
    return Scene(shapes + backdrop(), max_bounces=24, environment=0.5 * sky())


def hard_sun() -> Scene:
    shapes = [
        FLOOR,
        Shape(ball((0.7, 0.51, 0.3), 0.5), Diffuse((0.8, 0.5, 0.2))),
        Shape(box((-0.8, 0.71, 0), (0.3, 0.7, 0.3), 25), Diffuse((0.3, 0.5, 0.8))),
    ]
    return Scene(shapes, max_bounces=4, environment=0.4 * sky(sun=5000), target=(0, 0.9, 0), fov=45)


def many_lights() -> Scene:
    """Lamps that face every way, of very unequal power, and two point lights."""
    random = np.random.default_rng(1)
    shapes = [
        FLOOR,
        Shape(ball((0.6, 0.51, 0), 0.5), Diffuse((0.8, 0.8, 0.8))),
        Shape(box((-0.8, 0.41, 0), (0.4, 0.4, 0.4), 25), Diffuse((0.7, 0.7, 0.7))),
    ]
    for _ in range(256):
        u, v, _ = np.linalg.qr(random.normal(size=(3, 3))).Q * random.uniform(0.03, 0.1)
        red, green, blue = random.uniform(0.1, 1, 3) * 10 ** random.uniform(-0.5, 1.5)
        shapes.append(
            Shape(quad(random.uniform((-3, 1, -3), (3, 2.5, 2)), u, v), Emitter((red, green, blue)))
        )
    points = [PointLight((-0.1, 0.7, 1.2), (0.3, 0.15, 0.05)), PointLight((1.6, 1.0, -0.5), (0.1, 0.2, 0.5))]
    # The camera looks below the lamps, which would otherwise make up most of the mean.
    return Scene(shapes, max_bounces=3, points=points, eye=(0.2, 0.95, 3.4), target=(0, 0, 0), fov=31)


def nested() -> Scene:
    """A bubble and ice in water in glass."""
    shapes = [
        Shape(box((0, 0.71, 0), (1.1, 0.7, 0.6), 20), Glass(1.5)),
        Shape(box((0, 0.75, 0), (0.95, 0.55, 0.5), 20), Glass(1.33, outer_ior=1.5)),
        Shape(ball((-0.4, 0.8, 0.15), 0.35), Glass(1.02, outer_ior=1.33)),
        Shape(box((0.45, 0.7, -0.15), (0.25, 0.25, 0.25), 50), Glass(1.31, outer_ior=1.33)),
    ]
    return Scene(shapes + backdrop(), max_bounces=32, environment=0.5 * sky())


def casters(glass: Glass) -> list[Shape]:
    """A ball and a mirror that light the floor around the origin, from a lamp at (-2.4, 2.6, 0)."""
    mirror = Shape(quad((1.4, 0.7, 0.3), (0, 0, 0.4), (0.1, 0.5, 0)), Metal((1, 0.7, 0.3), 0.15))
    return [FLOOR, Shape(ball((-0.9, 1, 0), 0.45), glass), mirror]


def large_lamp_caustics() -> Scene:
    """Photons and camera paths each have a share."""
    lamp = Shape(quad((-2.4, 2.6, 0), (0.4, 0.4, 0), (0, 0, 0.6)), Emitter((15, 14, 12)))
    return Scene([*casters(Glass(1.5)), lamp], max_bounces=8, target=(0.2, 0.4, 0), photons=True)


def small_lamp_caustics(glass: Glass, point: bool) -> Scene:
    scene = Scene(
        casters(glass), 8, eye=(0.2, 0.8, 0.8), target=(0.2, 0, 0), fov=45, photons=True, from_lights=True
    )
    if point:
        return replace(scene, points=[PointLight((-2.4, 2.6, 0), (20, 18, 16))])
    lamp = Shape(quad((-2.4, 2.6, 0), (0.01, 0.01, 0), (0, 0, 0.01)), Emitter((4e4, 3.6e4, 3.2e4)))
    return replace(scene, shapes=[*scene.shapes, lamp])


SCENES = {
    "diffuse": diffuse(),
    "metal": metal(),
    "smooth-glass": two_solids(Glass(1.5)),
    "absorbing-glass": two_solids(Glass(1.5, absorption=(0.2, 0.9, 2.0))),
    "scattering": two_solids(Glass(1.33, absorption=(0.1, 0.3, 0.9), scattering=(2, 2, 2), anisotropy=0.4)),
    "hard-sun": hard_sun(),
    "many-lights": many_lights(),
    "nested": nested(),
    "large-lamp-caustics": large_lamp_caustics(),
    "small-lamp-caustics": small_lamp_caustics(Glass(1.5, roughness=0.15), point=False),
    "point-caustics": small_lamp_caustics(Glass(1.5), point=True),
}

#: What Lucida renders in place of a scene to show that the per-pixel test notices a small error.
WRONG_SCENES = {
    "metal": ("roughness 0.44 for 0.4", metal(0.44)),
    "smooth-glass": ("index 1.47 for 1.5", two_solids(Glass(1.47))),
    "point-caustics": ("index 1.47 for 1.5", small_lamp_caustics(Glass(1.47), point=True)),
}
