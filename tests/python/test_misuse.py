"""Mistakes raise exceptions that name them, and leave the scene and the renderer as they were."""

import contextlib
import re
from pathlib import Path

import lucida
import numpy as np
import pytest
from shapes import SQUARE, SQUARE_FACES, grid, pair, wall

NAN = float("nan")

WRONG_VALUES = {
    "scene.add_mesh(SQUARE[:, :2], FACES)": "(n, 3), not (4, 2)",
    "scene.add_mesh(SQUARE[:0], FACES)": "(n, 3), not (0, 3)",
    "scene.add_mesh([[0, 0, 0], [1, 0]], FACES)": "vertices",
    "scene.add_mesh(SQUARE * NAN, FACES)": "nan",
    "scene.add_mesh(SQUARE * 1e30, FACES)": "vertices",
    "scene.add_mesh(SQUARE * 1j, FACES)": "real numbers",
    "scene.add_mesh(None, FACES)": "real numbers",
    "scene.add_mesh(SQUARE, FACES + 1)": "from 0 to 3, not 4",
    "scene.add_mesh(SQUARE, FACES - 1)": "not -1",
    "scene.add_mesh(SQUARE, FACES + 2**32)": "faces",
    "scene.add_mesh(SQUARE, FACES / 2)": "whole numbers",
    "scene.add_mesh(SQUARE, FACES.ravel())": "faces",
    "scene.add_mesh(SQUARE, FACES, normals=SQUARE[:3])": "(4, 3)",
    "scene.add_mesh(SQUARE, FACES, uvs=SQUARE)": "(4, 2)",
    "scene.add_mesh(SQUARE, FACES, colors=SQUARE)": "colors",
    "scene.add_mesh(SQUARE, FACES, material='gold')": "lucida.Material",
    "scene.add_mesh(SQUARE, FACES, material=model.find('left').material)": "another scene",
    "scene.add_light('lamp')": "one of point",
    "scene.add_light('sun', intensty=2)": "did you mean intensity",
    "scene.add_light('spot', intensity=-1)": "intensity",
    "scene.add_light('spot', target=(0, 0, 0))": "direction",
    "scene.add_light('rect', size=(1, 2, 3))": "size",
    "scene.find('nothing')": "among 'mesh'",
    "scene.load('a.glb', up='w')": "up",
    "scene.load('a\\0.glb')": "NUL",
    "scene.load('two.gltf', variant='blue')": "first model",
    "scene.save('a.png')": ".lucida",
    "scene.environment = np.ones((4, 4, 2))": "shape",
    "scene.environment = np.full((4, 4, 3), NAN)": "nan",
    "scene.environment = (1, 1)": "env.source",
    "scene.environment = (1, NAN, 1)": "nan",
    "scene.environment = (1, -1, 1)": "-1",
    "scene.params['render.nothing'] = 1": "render.nothing",
    "scene.size = (0, 1)": "size",
    "scene.camera.fov = 180": "camera.fov",
    "scene.camera.eye = (0, NAN, 0)": "camera.eye",
    "scene.camera.look_at((1, 1, 1), (1, 1, 1))": "same point",
    "scene.camera.pose = np.diag([1, 1, -1, 1])": "mirror",
    "scene.camera.extrinsics = np.eye(3)": "extrinsics",
    "scene.camera.set_intrinsics([[50, 0, 20], [0, 60, 20], [0, 0, 1]], (40, 40))": "square",
    "scene.camera.set_intrinsics(np.zeros((3, 3)), (40, 40))": "above 0",
    "square.position = (0, NAN, 0)": "position",
    "square.position = (1, 2)": "(3,)",
    "square.rotation = (0, np.inf, 0)": "rotation",
    "square.scale = 0": "scale",
    "square.matrix = np.eye(4) + np.eye(4, k=1)": "shear",
    "square.matrix = np.diag([1, 1, 0, 1])": "flatten",
    "square.parent = square.children[0]": "under itself",
    "square.parent = model": "same scene",
    "square.vertices = SQUARE[:3]": "has 4 vertices, not 3",
    "square.set_vertices(SQUARE, SQUARE[:2])": "has 4 vertices, not 2",
    "square.material.update(base_color=0.1, roughness=2)": "roughness",
    "square.material.base_color = np.full((2, 2, 3), 2.0)": "from 0 to 1",
    "square.material.base_color = np.zeros((0, 2, 3))": "shape",
    "model.vertices": "not one mesh",
    "model.material": "2 materials",
    "model.find('left').vertices = SQUARE": "add_mesh",
    "lucida.Material(colour=1)": "colour",
    "lucida.Material('cheese')": "gold",
    "lucida.Material().id": "no id",
    "lucida.Renderer('tpu')": "unknown device",
    "lucida.merge([], 'a.png')": "parts",
    "render(size=(8, 10**6))": "size",
    "render(size=(8.5, 8))": "size",
    "render(spp=0)": "spp",
    "render(spp=2**70)": "spp",
    "render(samples=range(3, 3))": "range",
    "render(samples=range(4), spp=4)": "either",
    "render(layers=['z'])": "depth",
    "render(denoise='magic')": "oidn",
    "render(look='pretty')": "product",
    "render(params={'camera.eye': (0, 0, 0)})": "same point",
    "render(flow_to=other)": "same scene",
    "render(spp=1).depth": "layers=['depth']",
    "render(spp=1).save('a.gif')": ".png",
    "render(spp=1, layers='object_id').mask(model)": "another scene",
}

WRONG_FILES = {
    "scene.load('missing.glb')": "missing.glb",
    "scene.load('broken.glb')": "broken.glb",
    "scene.load('builtin:nothing')": "builtin:cornell",
    "scene.save('missing/a.lucida')": "missing",
    "lucida.Scene.open('broken.lucida')": "broken.lucida",
    "square.material.base_color = Path('missing.png')": "missing.png",
    "render(params={'env.source': 'missing.hdr'})": "missing.hdr",
    "render(spp=1).save('missing/a.png')": "missing",
    "render(spp=1).save('missing/a.npz')": "missing",
    "render(spp=1, progress=lambda share: render())": "its own progress",
    "lucida.Renderer('cuda:99')": "CUDA device",
    "lucida.merge(['missing.exr'], 'a.png')": "missing.exr",
}


@pytest.mark.parametrize(("statement", "message"), (WRONG_VALUES | WRONG_FILES).items())
def test_a_mistake_is_named_and_changes_nothing(cpu, statement, message):
    for name in ("broken.glb", "broken.lucida"):
        Path(name).write_text("glTF?")
    (scene, square), (other, model) = wall(), pair()
    before = cpu.render(scene, spp=1)
    names = {"scene": scene, "square": square, "other": other, "model": model, "FACES": SQUARE_FACES}
    names["render"] = lambda **options: cpu.render(scene, **options)
    with pytest.raises(ValueError if statement in WRONG_VALUES else lucida.Error, match=re.escape(message)):
        exec(statement, globals() | names)
    assert len(scene.nodes) == 2
    np.testing.assert_array_equal(cpu.render(scene, spp=1).color, before.color)


def test_a_mistyped_attribute_is_refused():
    scene, square = wall()
    for thing in (scene, square, scene.camera, square.material, scene.add_light("sun")):
        with pytest.raises(AttributeError):
            thing.postion = 1


def test_every_use_of_a_removed_node_is_refused():
    scene, model = pair()
    light = scene.add_light("sun")
    light.parent = model
    left = model.find("left")
    material = left.material
    model.remove()
    scene.add_mesh(SQUARE, SQUARE_FACES)
    for thing in (model, left, light, material):
        assert "removed" in repr(thing)
        for name in dir(thing):
            if isinstance(getattr(type(thing), name, None), property) and (thing, name) != (material, "id"):
                with pytest.raises(ValueError, match="removed"):
                    getattr(thing, name)
    for use in (left.copy, left.remove, light.update, material.update, lambda: left.set_vertices(SQUARE)):
        with pytest.raises(ValueError, match="removed"):
            use()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(8))
def test_random_edits_give_the_picture_of_their_saved_scene(renderer, seed):
    rng = np.random.default_rng(seed)
    scene, _ = pair()
    vertices, faces = grid(3)
    nodes = scene.nodes
    materials = [lucida.Material(), lucida.Material("glass"), lucida.Material(emission_strength=1)]

    def some(items):
        return items[rng.integers(len(items))]

    edits = [
        lambda: nodes.append(scene.add_mesh(vertices * rng.random(3), faces, smooth=some([True, False]))),
        lambda: nodes.append(scene.load("two.gltf")),
        lambda: nodes.append(scene.add_light(some(["soft", "rect", "sun"]), position=rng.normal(size=3))),
        lambda: nodes.append(scene.add_group()),
        lambda: nodes.append(some(nodes).copy()),
        lambda: some(nodes).remove(),
        lambda: some(nodes).set_vertices(
            vertices * some([0, 1e-9, 1, 1]) + rng.normal(0, some([0, 0.2]), (9, 3))
        ),
        lambda: setattr(some(nodes), "parent", some([*nodes, None])),
        lambda: setattr(some(nodes), "position", rng.normal(size=3)),
        lambda: setattr(some(nodes), "rotation", rng.normal(0, 40, 3)),
        lambda: setattr(some(nodes), "scale", rng.uniform(0.5, 2, 3)),
        lambda: setattr(some(nodes), "hidden", some([True, False, False])),
        lambda: setattr(some(nodes), "material", some(materials)),
        lambda: setattr(some(nodes), "material", some(nodes).material),
        lambda: setattr(some(nodes), "material", lucida.Material(base_color=rng.random((2, 2, 3)))),
        lambda: setattr(some(materials), "base_color", rng.random(3)),
        lambda: setattr(scene, "time", rng.uniform(-1, 1)),
        lambda: renderer.render(scene, (16, 12), 1, layers=lucida.LAYERS),
    ]
    for _ in range(150):
        with contextlib.suppress(ValueError):
            some(edits)()
    scene.save("a.lucida")
    followed, reopened = (
        each.render(shown, spp=1, layers="depth").depth
        for each, shown in (
            (renderer, scene),
            (lucida.Renderer(renderer.device), lucida.Scene.open("a.lucida")),
        )
    )
    assert np.isclose(followed, reopened, rtol=1e-3).mean() > 0.995
