"""Meshes, models and readers of files for the tests."""

import base64
import json
import zlib
from pathlib import Path

import lucida
import numpy as np

# From -1 to 1 in X and Y, facing +Z.
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
SQUARE_FACES = np.array([[0, 1, 2], [0, 2, 3]])
SQUARE_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])


def grid(side):
    """The same square, with that many vertices each way."""
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].ravel()
    faces = np.stack([corner, corner + 1, corner + side + 1, corner + side], axis=1)
    return np.stack([x, y, 0 * x], axis=-1).reshape(-1, 3), faces


def wall(**mesh):
    """A scene that looks at the square from 4 units away, under an even white sky."""
    scene = lucida.Scene()
    square = scene.add_mesh(SQUARE, SQUARE_FACES, **mesh)
    scene.environment = (1, 1, 1)
    scene.camera.look_at((0, 0, 4), (0, 0, 0))
    scene.size = (48, 32)
    return scene, square


def write_gltf(path):
    """The node "pair" holds the squares "left" and "right". In "stretch", a morph target doubles the right
    one's width over a second; in "slide", the left one rises by 1. The variant "blue" recolours that one."""
    arrays = [
        SQUARE * 0.5,
        SQUARE_FACES.astype(np.uint32).reshape(-1, 1),
        SQUARE * np.float32([0.5, 0, 0]),
        np.float32([[0], [1]]),
        np.float32([[-1, 0, 0], [-1, 1, 0]]),
    ]
    starts = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    data = base64.b64encode(b"".join(array.tobytes() for array in arrays)).decode()
    primitive = {"attributes": {"POSITION": 0}, "indices": 1}
    varied = {"KHR_materials_variants": {"mappings": [{"material": 2, "variants": [0]}]}}
    colors = {"red": [1, 0, 0, 1], "green": [0, 1, 0, 1], "blue": [0, 0, 1, 1]}
    document = {
        "asset": {"version": "2.0"},
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "blue"}]}},
        "buffers": [{"byteLength": starts[-1], "uri": f"data:application/octet-stream;base64,{data}"}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": start, "byteLength": array.nbytes}
            for start, array in zip(starts, arrays, strict=False)
        ],
        "accessors": [
            {
                "bufferView": i,
                "componentType": 5125 if array.dtype == np.uint32 else 5126,
                "count": len(array),
                "type": "VEC3" if array.shape[1] == 3 else "SCALAR",
            }
            for i, array in enumerate(arrays)
        ],
        "materials": [
            {
                "name": name,
                "doubleSided": True,
                "pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0},
            }
            for name, color in colors.items()
        ],
        "meshes": [
            {"primitives": [{**primitive, "material": 0, "extensions": varied}]},
            {"primitives": [{**primitive, "material": 1, "targets": [{"POSITION": 2}]}]},
        ],
        "nodes": [
            {"name": "pair", "children": [1, 2]},
            {"name": "left", "mesh": 0, "translation": [-1, 0, 0]},
            {"name": "right", "mesh": 1, "translation": [1, 0, 0]},
        ],
        "scenes": [{"nodes": [0]}],
        "animations": [
            {
                "name": name,
                "samplers": [{"input": 3, "output": output}],
                "channels": [{"sampler": 0, "target": {"node": node, "path": target}}],
            }
            for name, output, node, target in (("stretch", 3, 2, "weights"), ("slide", 4, 1, "translation"))
        ],
    }
    Path(path).write_text(json.dumps(document))
    return path


def pair():
    """A scene of that model, as `wall` sees its square."""
    scene = lucida.Scene()
    model = scene.load(write_gltf("two.gltf"))
    scene.camera.look_at((0, 0, 4), (0, 0, 0))
    scene.size = (96, 64)
    return scene, model


def pixel_of(frame, point):
    """As an index of a layer."""
    x, y = np.rint(frame.camera.project(point)).astype(int)
    return y, x


def read_pfm(path):
    _, size, _, data = Path(path).read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4").reshape(height, width, 3)[::-1]


def read_png(content):
    """For 8-bit RGB or RGBA."""
    assert content.startswith(b"\x89PNG")
    width, height = int.from_bytes(content[16:20]), int.from_bytes(content[20:24])
    at, packed = 8, b""
    while at < len(content):
        length = int.from_bytes(content[at : at + 4])
        packed += content[at + 8 : at + 8 + length] * (content[at + 4 : at + 8] == b"IDAT")
        at += length + 12
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
    image = np.zeros((height + 1, width + 1, (rows.shape[1] - 1) // width), int)
    for y, row in enumerate(rows):
        for x, residual in enumerate(row[1:].reshape(width, -1)):
            near = np.array([image[y + 1, x], image[y, x + 1], image[y, x]])
            paeth = np.choose(abs(near[0] + near[1] - near[2] - near).argmin(axis=0), near)
            image[y + 1, x + 1] = (
                residual + (0, near[0], near[1], (near[0] + near[1]) // 2, paeth)[row[0]]
            ) % 256
    return image[1:, 1:]
