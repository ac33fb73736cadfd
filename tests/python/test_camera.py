"""The camera's matrices, against OpenCV's formulas."""

import lucida
import numpy as np
import pytest
from shapes import SQUARE, SQUARE_FACES, wall


def random_rotation(rng):
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    return turn * np.linalg.det(turn)


@pytest.mark.parametrize("seed", range(6))
def test_a_known_point_lands_on_its_pixel(renderer, seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(40, 90)), int(rng.integers(40, 90))
    focal = rng.uniform(40, 200)
    k = np.array([[focal, 0, rng.uniform(10, 50)], [0, focal, rng.uniform(10, 50)], [0, 0, 1]])
    extrinsics = np.column_stack([random_rotation(rng), rng.normal(size=3) * 3])
    pose = np.linalg.inv(np.vstack([extrinsics, (0, 0, 0, 1)]))
    x, y, depth = rng.integers(size[0]), rng.integers(size[1]), rng.uniform(2, 9)
    point = (pose @ [*(np.linalg.inv(k) @ (x, y, 1) * depth), 1])[:3]

    scene = lucida.Scene()
    # A fiftieth of a pixel wide, so only a ray through the very centre meets it.
    speck = scene.add_mesh(SQUARE @ pose[:3, :3].T * (0.01 * depth / focal) + point, SQUARE_FACES)
    scene.camera.set_intrinsics(k, size)
    scene.camera.extrinsics = extrinsics
    frame = renderer.render(scene, spp=1, layers=["object_id", "depth", "position"])

    assert frame.size == size
    assert np.argwhere(frame.object_id == speck.id).tolist() == [[y, x]]
    assert frame.depth[y, x] == pytest.approx(depth, rel=1e-5)
    np.testing.assert_allclose(frame.position[y, x], point, atol=1e-4)
    np.testing.assert_allclose(frame.camera.intrinsics(), k, atol=1e-3)
    np.testing.assert_allclose(frame.camera.pose, pose, atol=1e-5)
    np.testing.assert_allclose(frame.camera.extrinsics[:3], extrinsics, atol=1e-5)
    np.testing.assert_allclose(frame.camera.project(point), (x, y), atol=1e-3)


def test_the_colour_is_centred_where_a_point_projects(renderer):
    scene = lucida.Scene()
    point = np.array([0.43, -0.21, 0])
    scene.add_mesh(SQUARE * 0.2 + point, SQUARE_FACES, material=lucida.Material(emission_strength=1))
    scene.environment = "none"
    scene.camera.look_at((0, 0, 4), (0, 0, 0))
    frame = renderer.render(scene, (64, 48), 256)
    light = frame.color[..., 0]
    y, x = np.indices(light.shape)
    centre = np.array([(x * light).sum(), (y * light).sum()]) / light.sum()
    np.testing.assert_allclose(centre, frame.camera.project(point), atol=0.03)


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"scene.look": "product"},
        {"camera.orthographic": True},
        {"camera.focal_length": 20, "camera.shift_y": 3},
    ],
)
def test_every_position_projects_to_its_own_pixel(renderer, params):
    scene = lucida.Scene()
    scene.add_mesh(SQUARE + 100, SQUARE_FACES).rotation = (0, 0.1, 0)
    frame = renderer.render(scene, (40, 60), 1, layers=["position", "object_id"], params=params)
    seen = frame.object_id != 0
    assert seen.sum() > 200
    np.testing.assert_allclose(
        frame.camera.project(frame.position[seen]), np.argwhere(seen)[:, ::-1], atol=0.01
    )


def test_a_camera_that_looks_along_its_up_has_the_renderers_pose(cpu):
    scene, square = wall()
    square.rotation = (-90, 0, 0)
    scene.camera.look_at((0, 4, 0), (0, 0, 0))
    frame = cpu.render(scene, spp=1, layers="position")
    np.testing.assert_allclose(frame.camera.project(frame.position[12, 20]), (20, 12), atol=1e-3)


def test_a_frame_keeps_its_camera(cpu):
    scene, _ = wall()
    frame = cpu.render(scene, spp=1)
    scene.camera.eye = (1, 2, 3)
    frame.camera.eye = (3, 2, 1)
    assert frame.camera.eye == (0, 0, 4)


def test_the_later_of_field_of_view_and_focal_length_counts():
    camera = lucida.Scene().camera
    camera.focal_length = 12
    assert camera.fov == pytest.approx(90)
    camera.fov = 35
    assert camera.fov == 35


def test_a_point_behind_has_no_pixel():
    assert np.isnan(wall()[0].camera.project((0, 0, 5))).all()
