"""A frame's layers, against closed forms."""

import gc
import pickle

import lucida
import numpy as np
import pytest
from shapes import SQUARE, SQUARE_FACES, grid, pair, pixel_of, read_pfm, read_png, wall


def test_layers_of_a_tilted_square(renderer):
    material = lucida.Material(base_color=(0.2, 0.4, 0.6), specular=0)
    scene, square = wall(material=material)
    square.rotation = (0, 30, 0)
    frame = renderer.render(scene, spp=16, layers=lucida.LAYERS)
    seen = frame.object_id == square.id
    normal = np.array([0.5, 0, 0.75**0.5])
    slopes = (np.arange(48) - 23.5) * np.tan(np.radians(20)) / 16
    depth = np.broadcast_to(4 * normal[2] / (normal[2] - slopes * normal[0]), (32, 48))

    assert 300 < seen.sum() < 600
    np.testing.assert_allclose(frame.depth[seen], depth[seen], rtol=1e-5)
    np.testing.assert_allclose(frame.position[seen] @ normal, 0, atol=1e-5)
    np.testing.assert_allclose(frame.normal[seen] - normal, 0, atol=1e-5)
    np.testing.assert_allclose(frame.albedo[16, 24], (0.2, 0.4, 0.6), atol=1e-5)
    np.testing.assert_allclose(frame.color[12:20, 20:28].mean(axis=(0, 1)), (0.2, 0.4, 0.6, 1), rtol=0.02)
    assert ((frame.material_id == material.id) == seen).all()
    assert ((frame.instance_id == square.id) == seen).all()
    assert (frame.depth[~seen] == np.inf).all()
    for name in ("object_id", "instance_id", "material_id", "normal", "position"):
        assert not frame[name][~seen].any()
    assert not np.asarray(frame.flow).any()


def test_shapes_and_types(renderer):
    frame = renderer.render(wall()[0], (5, 3), 1, layers=lucida.LAYERS)
    channels = {"color": (4,), "srgb": (4,), "albedo": (3,), "normal": (3,), "position": (3,), "flow": (2,)}
    for name in ("color", "srgb", *lucida.LAYERS):
        layer = getattr(frame, name)
        array = np.asarray(layer)
        assert array.shape == layer.shape == (3, 5, *channels.get(name, ()))
        assert (
            array.dtype
            == layer.dtype
            == ("uint8" if name == "srgb" else "int32" if "_id" in name else "float32")
        )
        assert layer.device == renderer.device
        np.testing.assert_array_equal(np.from_dlpack(layer, device="cpu"), array)
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(layer)), array)


def test_ids_of_parts_models_and_copies(renderer):
    scene, model = pair()
    model.position = (0, 0.6, 0)
    copy = model.copy()
    copy.position = (0, -0.6, 0)
    frame = renderer.render(scene, spp=1, layers=["object_id", "instance_id", "material_id"])
    for top in (model, copy):
        for name, material in (("left", "red"), ("right", "green")):
            part = top.find(name)
            pixel = pixel_of(frame, part.matrix[:3, 3])
            assert (frame.object_id[pixel], frame.instance_id[pixel]) == (part.id, top.id)
            assert (frame.material_id[pixel], part.material.name) == (part.material.id, material)
        assert (frame.mask(top) == (frame.instance_id == top.id)).all()
    assert len({*model.ids, *copy.ids}) == 4


def test_the_ground_and_a_visible_panel(renderer):
    scene, _ = wall()
    panel = scene.add_light("rect", position=(1.6, 1, 0), direction=(0, 0, 1), size=0.4, camera_visible=True)
    frame = renderer.render(scene, spp=1, layers=["object_id", "position"], params={"ground.mode": "matte"})
    assert frame.object_id[pixel_of(frame, panel.position)] == panel.id
    assert frame.object_id[-1, 0] == lucida.GROUND_ID
    assert frame.position[-1, 0, 1] == pytest.approx(-1, abs=1e-3)


def test_a_cut_out_shows_what_is_behind(renderer):
    holed = np.full((1, 2, 4), 255, np.uint8)
    holed[0, 0, 3] = 0
    material = lucida.Material(base_color=holed, alpha_mode="mask")
    scene, square = wall(material=material, uvs=(SQUARE[:, :2] + 1) / 2)
    frame = renderer.render(scene, spp=1, layers=["object_id"])
    assert [frame.object_id[pixel_of(frame, (x, 0, 0))] for x in (-0.5, 0.5)] == [0, square.id]


def assert_flow(frame, node, other_camera, move):
    """`move` takes the node's points in the frame to where they are for the other camera."""
    seen = frame.mask(node)
    assert seen.sum() > 50
    expected = other_camera.project(move(frame.position[seen])) - np.argwhere(seen)[:, ::-1]
    np.testing.assert_allclose(frame.flow[seen], expected, atol=2e-3)


FLOW = {"spp": 1, "layers": ["flow", "position", "object_id"]}


def test_flow_of_a_moving_object_and_camera(renderer):
    scene, square = wall()
    before = renderer.render(scene, spp=1)
    square.position, square.rotation, square.scale = (0.3, 0.1, -0.5), (10, 20, 30), (1, 0.8, 1)
    scene.camera.look_at((0.5, 0.2, 4), (0.1, 0, 0))
    matrix = square.matrix
    after = renderer.render(scene, **FLOW)
    assert_flow(after, square, before.camera, lambda p: (p - matrix[:3, 3]) @ np.linalg.inv(matrix[:3, :3]).T)
    forward = renderer.render(before.scene, flow_to=after, **FLOW)
    assert_flow(forward, square, after.camera, lambda p: p @ matrix[:3, :3].T + matrix[:3, 3])


def test_the_background_flows_only_as_the_camera_turns(renderer):
    scene, square = wall()
    square.hidden = True
    turned = scene.copy()
    turned.camera.look_at((5, 0, 4), (5.4, 0, 0))
    frame = renderer.render(scene, (33, 33), 1, flow_to=turned)
    np.testing.assert_allclose(frame.flow[16, 16], (-0.1 * frame.camera.intrinsics()[0, 0], 0), atol=1e-3)


def test_flow_of_new_vertices(renderer):
    scene, square = wall()
    square.remove()
    vertices, faces = grid(5)
    sheet = scene.add_mesh(vertices, faces)
    shear = np.array([[1, 0.2, 0.3], [0, 0.9, 0], [0, 0, 1]])
    flat = scene.copy()
    sheet.vertices = vertices @ shear
    assert_flow(renderer.render(flat, flow_to=scene, **FLOW), sheet, scene.camera, lambda p: p @ shear)
    assert_flow(renderer.render(scene, **FLOW), sheet, scene.camera, lambda p: p @ np.linalg.inv(shear))


@pytest.mark.parametrize(
    ("animation", "name", "move"),
    [
        ("slide", "left", lambda p: p + np.array([0, 0.5, 0])),
        ("stretch", "right", lambda p: p * (1.5, 1, 1) - (0.5, 0, 0)),
    ],
)
def test_flow_of_an_animation(renderer, animation, name, move):
    scene, model = pair()
    assert scene.animations == ["stretch", "slide"]
    scene.animation = animation
    assert scene.duration == 1
    scene.time = 0.5
    assert_flow(renderer.render(scene, time=0, flow_to=scene, **FLOW), model.find(name), scene.camera, move)


def test_another_scene_starts_without_flow(renderer):
    renderer.render(wall()[0], spp=1)
    scene, square = wall()
    square.position = (1, 0, 0)
    assert not np.asarray(renderer.render(scene, **FLOW).flow).any()


def test_a_frame_owns_its_layers(renderer):
    scene, square = wall()
    frame = renderer.render(scene, spp=2, denoise="fast", layers=lucida.LAYERS)
    borrowed = {name: np.asarray(layer) for name, layer in frame.layers.items()}
    copies = {name: array.copy() for name, array in borrowed.items()}
    square.position = (1, 0, 1)
    renderer.render(scene, spp=2, denoise="fast", layers=lucida.LAYERS)
    renderer.close()
    for name, array in copies.items():
        np.testing.assert_array_equal(frame[name], array)
    del frame
    gc.collect()
    renderer.render(scene, spp=1, layers=lucida.LAYERS)
    for name, array in copies.items():
        np.testing.assert_array_equal(borrowed[name], array)


def test_numpy_shares_a_layer_on_the_cpu(cpu):
    color = cpu.render(wall()[0], spp=1).color
    assert np.shares_memory(np.asarray(color), np.from_dlpack(color))
    assert not np.shares_memory(np.asarray(color), np.array(color))
    assert not np.shares_memory(np.asarray(color), np.from_dlpack(color, copy=True))


@pytest.mark.parametrize("params", [{}, {"scene.look": "product"}, {"background.source": (0.1, 0.2, 0.3)}])
def test_colours_are_those_of_the_files(renderer, params, tmp_path):
    frame = renderer.render(wall()[0], spp=2, layers=["depth"], params=params)
    for name in ("a.pfm", "a.png", "a.NPZ"):
        frame.save(tmp_path / name)
    np.testing.assert_allclose(frame.color[..., :3], read_pfm("a.pfm"), atol=1e-6)
    assert (frame.color[..., 3] == 1).all()
    for content in ((tmp_path / "a.png").read_bytes(), frame._repr_png_()):
        np.testing.assert_array_equal(frame.srgb[..., :3], read_png(content)[..., :3])
    with np.load("a.NPZ") as archive:
        np.testing.assert_array_equal(archive["depth"], frame.depth)


def test_a_transparent_picture_has_alpha(renderer):
    frame = renderer.render(wall()[0], spp=2, params={"render.transparent": True})
    assert (frame.color[0, 0] == 0).all()
    assert (frame.color[16, 24, 3], frame.srgb[16, 24, 3], frame.srgb[0, 0, 3]) == (1, 255, 0)


def test_an_empty_scene_shows_its_environment(renderer):
    scene = lucida.Scene()
    scene.environment = 0.25
    frame = renderer.render(scene, (4, 4), 1, layers=lucida.LAYERS)
    assert (frame.color == np.array([0.25, 0.25, 0.25, 1])).all()
    assert not np.asarray(frame.object_id).any()
    scene.add_mesh(SQUARE, SQUARE_FACES)
    assert np.asarray(renderer.render(scene, (4, 4), 1, layers="object_id").object_id).any()
