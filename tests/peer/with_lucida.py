"""Saves a described scene as glTF and PFM, and renders it with the `lucida` program."""

import json
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from description import Array, Diffuse, Emitter, Glass, Material, Metal, Scene, Triple

Node = dict[str, Any]

#: A small picture trains its guiding cache late, so the samples before this one are left out.
FIRST_SAMPLE = 512


def write_pfm(path: Path, image: Array) -> None:
    height, width, _ = image.shape
    path.write_bytes(f"PF\n{width} {height}\n-1.0\n".encode() + image[::-1].astype("<f4").tobytes())


def read_pfm(path: Path) -> Array:
    _, size, scale, pixels = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    values = np.frombuffer(pixels, "<f4" if float(scale) < 0 else ">f4")
    return values.reshape(height, width, 3)[::-1].astype(float)


def split(color: Triple) -> tuple[list[float], float]:
    """glTF takes a colour up to 1 and a strength."""
    return [channel / max(color) for channel in color], max(color)


def pbr(color: Triple, metallic: float, roughness: float, **extensions: Node) -> Node:
    factors = {"baseColorFactor": [*color, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    return {
        "pbrMetallicRoughness": factors,
        "extensions": {f"KHR_materials_{name}": node for name, node in extensions.items()},
    }


def multiscatter_color(glass: Glass) -> list[float]:
    """glTF gives a medium by the colour of a thick slab of it, which is van de Hulst's approximation."""
    albedo = np.array(glass.scattering) / glass.extinction
    s = np.sqrt((1 - albedo) / (1 - albedo * glass.anisotropy))
    return list((1 - s) * (1 - 0.139 * s) / (1 + 1.17 * s))


def gltf_material(material: Material) -> Node:
    lambertian = {"specularFactor": 0}
    match material:
        case Diffuse(albedo):
            return pbr(albedo, 0, 1, specular=lambertian) | {"doubleSided": True}
        case Metal(color, roughness):
            return pbr(color, 1, roughness)
        case Emitter(radiance):
            tint, strength = split(radiance)
            black = pbr(
                (0, 0, 0), 0, 1, specular=lambertian, emissive_strength={"emissiveStrength": strength}
            )
            return black | {"emissiveFactor": tint}
        case Glass():
            volume = {
                "thicknessFactor": 1,
                "attenuationDistance": 1,
                "attenuationColor": np.exp(-material.extinction).tolist(),
            }
            layers: dict[str, Node] = {
                "transmission": {"transmissionFactor": 1},
                "ior": {"ior": material.ior},
                "volume": volume,
            }
            if any(material.scattering):
                layers["volume_scatter"] = {
                    "multiscatterColor": multiscatter_color(material),
                    "scatterAnisotropy": material.anisotropy,
                }
            return pbr((1, 1, 1), 0, material.roughness, **layers)


def write_gltf(path: Path, scene: Scene) -> None:
    data = b""
    accessors, lights = [], []
    for shape in scene.shapes:
        corners = shape.corners.reshape(-1, 3).astype("<f4")
        accessors.append(
            {
                "bufferView": 0,
                "byteOffset": len(data),
                "componentType": 5126,
                "type": "VEC3",
                "count": len(corners),
                "min": corners.min(axis=0).tolist(),
                "max": corners.max(axis=0).tolist(),
            }
        )
        data += corners.tobytes()
    shapes = range(len(scene.shapes))
    nodes: list[Node] = [{"mesh": i} for i in shapes]
    for i, light in enumerate(scene.points):
        tint, strength = split(light.intensity)
        lights.append({"type": "point", "color": tint, "intensity": strength})
        nodes.append({"translation": light.position, "extensions": {"KHR_lights_punctual": {"light": i}}})
    materials = [gltf_material(shape.material) for shape in scene.shapes]
    extensions = {"KHR_lights_punctual": {"lights": lights}} if lights else {}
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": sorted(
            {*extensions, *(name for material in materials for name in material["extensions"])}
        ),
        "extensions": extensions,
        "scene": 0,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": i}, "material": i}]} for i in shapes],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 12}],
        "buffers": [{"uri": path.with_suffix(".bin").name, "byteLength": len(data)}],
    }
    path.with_suffix(".bin").write_bytes(data)
    path.write_text(json.dumps(document))


def render(
    scene: Scene,
    size: tuple[int, int],
    spp: int,
    seeds: Iterable[int],
    program: Path,
    device: str,
    folder: Path,
    *settings: str,
) -> Array:
    """A picture for each seed, indexed [seed, row, column, channel]. `settings` are KEY=VALUE."""
    model, environment, output = folder / "scene.gltf", folder / "environment.pfm", folder / "lucida.pfm"
    write_gltf(model, scene)
    if scene.environment is not None:
        write_pfm(environment, scene.environment)
    options = {
        "--device": device,
        "--size": f"{size[0]}x{size[1]}",
        "--samples": f"{FIRST_SAMPLE}:{FIRST_SAMPLE + spp}",
        "--max-bounces": scene.max_bounces,
        "--eye": ",".join(map(str, scene.eye)),
        "--target": ",".join(map(str, scene.target)),
        "--fov": scene.fov,
        "--env": "none" if scene.environment is None else environment,
        "--output": output,
    }
    caustics = "on" if scene.photons else "auto"
    command = [
        str(program.absolute()),
        "render",
        str(model),
        "--json",
        *(f"{name}={value}" for name, value in options.items()),
        *(
            f"--set={setting}"
            for setting in ("render.multiscatter=false", f"render.caustics={caustics}", *settings)
        ),
    ]
    pictures = []
    for seed in seeds:
        done = subprocess.run([*command, f"--seed={seed}"], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"Lucida ended with status {done.returncode}: {done.stderr}")
        report = json.loads(done.stdout)
        if report["warnings"] or report["nonfinite_samples"]:
            raise RuntimeError(f"Lucida did not render {model} cleanly: {report}")
        pictures.append(read_pfm(output))
    return np.array(pictures)
