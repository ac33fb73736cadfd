"""Cuts a glTF model down to what both Lucida and Mitsuba 3 have, and gives it to each in its own terms.

Geometry, emitters and colour textures stay. Shading becomes flat, since the two treat shading normals
differently, and each material becomes the nearest of diffuse, rough metal, mirror and clear glass.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import mitsuba as mi
import numpy as np
from description import Array, Diffuse, Emitter, Glass, Material, Metal
from scipy.spatial.transform import Rotation
from with_lucida import Node, gltf_material
from with_mitsuba import material_nodes

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3}
MIRROR = Metal((1, 1, 1), 0)


def nearest_material(material: Node) -> Material:
    pbr, extensions = material.get("pbrMetallicRoughness", {}), material.get("extensions", {})
    strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
    red, green, blue = (strength * channel for channel in material.get("emissiveFactor", (0, 0, 0)))
    if red + green + blue > 0:
        return Emitter((red, green, blue))
    if "KHR_materials_transmission" in extensions:
        return Glass(1.5)
    color = (1, 1, 1) if "baseColorTexture" in pbr else tuple(pbr.get("baseColorFactor", (1, 1, 1))[:3])
    if pbr.get("metallicFactor", 1) < 0.5:
        return Diffuse(color)
    roughness = pbr.get("roughnessFactor", 1)
    return Metal(color, roughness) if roughness > 0.05 else MIRROR


def local_transform(node: Node) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], dtype=float).reshape(4, 4).T
    result = np.eye(4)
    result[:3, :3] = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix() * node.get("scale", 1)
    result[:3, 3] = node.get("translation", 0)
    return result


class SharedModel:
    """Takes a .gltf file with indexed triangles, uncompressed, and its buffers and images in files."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        self.gltf: Node = json.loads(path.read_bytes())
        self.buffers = [self.file(buffer).read_bytes() for buffer in self.gltf["buffers"]]
        self.materials = [nearest_material(material) for material in self.gltf["materials"]]

    def file(self, entry: Node) -> Path:
        return self.folder / unquote(entry["uri"])

    def texture(self, material: int) -> Node | None:
        pbr = self.gltf["materials"][material].get("pbrMetallicRoughness", {})
        return pbr.get("baseColorTexture") if isinstance(self.materials[material], Diffuse | Metal) else None

    def write_gltf(self, path: Path) -> None:
        gltf = json.loads(json.dumps(self.gltf))
        for entry in gltf["buffers"] + gltf.get("images", []):
            entry["uri"] = quote(os.path.relpath(self.file(entry), path.parent))
        for mesh in gltf["meshes"]:
            for primitive in mesh["primitives"]:
                primitive["attributes"].pop("NORMAL", None)
        for i, material in enumerate(self.materials):
            gltf["materials"][i] = gltf_material(material) | {
                "doubleSided": not isinstance(material, Emitter)
            }
            if material != MIRROR and (texture := self.texture(i)):
                gltf["materials"][i]["pbrMetallicRoughness"]["baseColorTexture"] = texture
        path.write_text(json.dumps(gltf))

    def values(self, index: int) -> Any:
        accessor = self.gltf["accessors"][index]
        view = self.gltf["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", width * kind.itemsize), kind.itemsize)
        return np.ndarray((accessor["count"], width), kind, self.buffers[view["buffer"]], offset, strides)

    def primitives(self, nodes: list[int], parent: Array) -> Iterator[tuple[Node, Array]]:
        for node in (self.gltf["nodes"][i] for i in nodes):
            transform = parent @ local_transform(node)
            if "mesh" in node:
                yield from ((part, transform) for part in self.gltf["meshes"][node["mesh"]]["primitives"])
            yield from self.primitives(node.get("children", []), transform)

    def mitsuba_material(self, index: int) -> Node:
        material = self.materials[index]
        if material == MIRROR:
            return {"bsdf": {"type": "twosided", "front": {"type": "conductor", "material": "none"}}}
        nodes = material_nodes(material)
        if isinstance(material, Metal):
            nodes["bsdf"] = {"type": "twosided", "front": nodes["bsdf"]}
        if texture := self.texture(index):
            image = self.gltf["images"][self.gltf["textures"][texture["index"]]["source"]]
            slot = "base_color" if isinstance(material, Metal) else "reflectance"
            nodes["bsdf"]["front"][slot] = {"type": "bitmap", "filename": str(self.file(image))}
        return nodes

    def mitsuba_shapes(self) -> Node:
        """One mesh a material, which is how Mitsuba renders fastest."""
        by_material: dict[int, list[tuple[Any, Any, Any]]] = defaultdict(list)
        roots = self.gltf["scenes"][self.gltf.get("scene", 0)]["nodes"]
        for part, transform in self.primitives(roots, np.eye(4)):
            attributes = part["attributes"]
            points = self.values(attributes["POSITION"]) @ transform[:3, :3].T + transform[:3, 3]
            uvs = self.values(attributes["TEXCOORD_0"]) if self.texture(part["material"]) else points[:, :0]
            faces = self.values(part["indices"]).reshape(-1, 3).astype(np.uint32)
            earlier = by_material[part["material"]]
            faces += sum(len(other[0]) for other in earlier)
            earlier.append((points, uvs, faces[:, ::-1] if np.linalg.det(transform) < 0 else faces))
        shapes = {}
        for index, parts in by_material.items():
            points, uvs, faces = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
            properties = mi.Properties()
            for key, node in self.mitsuba_material(index).items():
                properties[key] = mi.load_dict(node)
            name = f"shape{index}"
            shapes[name] = mi.Mesh(name, len(points), len(faces), properties, False, uvs.size > 0)
            arrays = mi.traverse(shapes[name])
            arrays["vertex_positions"] = points.astype(np.float32).ravel()
            arrays["vertex_texcoords"] = uvs.astype(np.float32).ravel()
            arrays["faces"] = faces.ravel()
            arrays.update()
        return shapes
