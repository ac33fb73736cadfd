"""Renders a described scene with Mitsuba 3."""

from collections.abc import Iterable
from typing import Any

import mitsuba as mi
import numpy as np
from description import Array, Diffuse, Emitter, Glass, Material, Metal, Scene, Shape, Triple

mi.set_variant("scalar_rgb")
mi.set_log_level(mi.LogLevel.Error)

Node = dict[str, Any]


def rgb(value: Triple | Array) -> Node:
    return {"type": "rgb", "value": [float(channel) for channel in value]}


def material_nodes(material: Material) -> Node:
    match material:
        case Diffuse(albedo):
            return {"bsdf": {"type": "twosided", "front": {"type": "diffuse", "reflectance": rgb(albedo)}}}
        case Metal(color, roughness):
            # The conductor plugins have the exact Fresnel term; this one has Schlick's, as glTF does.
            return {
                "bsdf": {
                    "type": "principled",
                    "base_color": rgb(color),
                    "metallic": 1.0,
                    "roughness": roughness,
                }
            }
        case Emitter(radiance):
            return {
                "bsdf": {"type": "diffuse", "reflectance": 0.0},
                "emitter": {"type": "area", "radiance": rgb(radiance)},
            }
        case Glass():
            nodes: Node = {
                "bsdf": {"type": "dielectric", "int_ior": material.ior, "ext_ior": float(material.outer_ior)}
            }
            if material.roughness > 0:
                nodes["bsdf"] |= {
                    "type": "roughdielectric",
                    "distribution": "ggx",
                    "alpha": material.roughness**2,
                }
            if material.extinction.any():
                nodes["interior"] = {
                    "type": "homogeneous",
                    "sigma_t": rgb(material.extinction / material.extinction.max()),
                    "scale": float(material.extinction.max()),
                    "albedo": rgb(np.array(material.scattering) / material.extinction),
                    "phase": {"type": "hg", "g": float(material.anisotropy)},
                }
            return nodes


def mesh(name: str, shape: Shape) -> Any:
    properties = mi.Properties()
    for key, node in material_nodes(shape.material).items():
        properties[key] = mi.load_dict(node)
    count = len(shape.corners)
    result = mi.Mesh(name, 3 * count, count, props=properties)
    arrays = mi.traverse(result)
    arrays["vertex_positions"] = shape.corners.astype(np.float32).ravel()
    arrays["faces"] = np.arange(3 * count, dtype=np.uint32)
    arrays.update()
    return result


def environment_map(image: Array) -> Any:
    """The same bilinear function in Mitsuba's convention.

    Its u starts half a turn from Lucida's, and its first and last rows lie on the poles. With a row at
    each of Lucida's and one halfway between them, it interpolates to exactly the same values.
    """
    padded = np.concatenate([image[:1], image, image[-1:]])
    rows = np.empty((2 * len(image) + 1, *image.shape[1:]), dtype=np.float32)
    rows[0::2] = (padded[:-1] + padded[1:]) / 2
    rows[1::2] = image
    return mi.Bitmap(np.roll(rows, image.shape[1] // 2, axis=1))


def render(scene: Scene, size: tuple[int, int], spp: int, seeds: Iterable[int]) -> Array:
    """A picture for each seed, indexed [seed, row, column, channel]."""
    media = any(
        isinstance(shape.material, Glass) and shape.material.extinction.any() for shape in scene.shapes
    )
    # Random numbers are seeded by block, whose size would otherwise depend on the number of cores.
    integrator: Node = {"type": "volpath" if media else "path", "block_size": 8}
    if scene.from_lights:
        integrator = {"type": "ptracer"}
    # Few of its paths find a caustic, and the t-test needs many in each picture.
    spp *= 8 if scene.photons else 1
    nodes: Node = {
        "type": "scene",
        "integrator": {"max_depth": scene.max_bounces + 1} | integrator,
        "sensor": {
            "type": "perspective",
            "fov": scene.fov,
            "fov_axis": "y",
            "to_world": mi.ScalarTransform4f().look_at(scene.eye, scene.target, (0, 1, 0)),
            "film": {"type": "hdrfilm", "width": size[0], "height": size[1], "rfilter": {"type": "box"}},
        },
    }
    for i, shape in enumerate(scene.shapes):
        nodes[f"shape{i}"] = mesh(f"shape{i}", shape)
    for i, light in enumerate(scene.points):
        nodes[f"point{i}"] = {
            "type": "point",
            "position": light.position,
            "intensity": rgb(light.intensity),
            "sampling_weight": 30.0,
        }
    if scene.environment is not None:
        nodes["environment"] = {"type": "envmap", "bitmap": environment_map(scene.environment)}
    loaded = mi.load_dict(nodes)
    return np.array([np.array(mi.render(loaded, spp=spp, seed=seed)) for seed in seeds], dtype=float)
