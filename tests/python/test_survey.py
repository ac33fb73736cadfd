"""A script sees a survey in the file's coordinates, and names that are safe to print."""

from pathlib import Path

import lucida
import numpy as np
import pytest

SITE = np.array([512000.123, 300.456, 5400000.789])
WALL = np.array([[-0.1, -0.1, 0], [0.1, -0.1, 0], [0.1, 0.1, 0], [-0.1, 0.1, 0]])


def open_wall(extra: str = "") -> lucida.Scene:
    corners = "".join("v {:.3f} {:.3f} {:.3f}\n".format(*point) for point in SITE + WALL)
    Path("wall.obj").write_text(extra + corners + "f 1 2 3 4\n")
    return lucida.Scene.open("wall.obj")


def test_positions_are_the_files(renderer):
    scene = open_wall()
    np.testing.assert_allclose(scene.bounds, SITE + WALL[[0, 2]], rtol=0, atol=1e-6)
    scene.camera.look_at(np.add(SITE, (0, 0, 0.321)), SITE)
    light = scene.add_light("point", position=np.add(SITE, (0.001, 0.002, 0.003)))
    prop = scene.add_mesh(WALL / 10, [[0, 1, 2, 3]])
    prop.position = np.add(SITE, (0, 0, 0.021))
    scene.save("site.lucida")

    np.testing.assert_allclose(light.position, np.add(SITE, (0.001, 0.002, 0.003)), rtol=0, atol=1e-6)
    np.testing.assert_allclose(prop.matrix[:3, 3], np.add(SITE, (0, 0, 0.021)), rtol=0, atol=1e-6)
    for shown in scene, lucida.Scene.open("site.lucida"):
        assert shown.camera.target == tuple(SITE)
        frame = renderer.render(shown, size=(15, 15), spp=1, layers=["depth", "position"])
        depth = frame.depth.numpy()
        assert depth[7, 7] == pytest.approx(0.3, abs=1e-5)
        assert depth[7, 11] == pytest.approx(0.321, abs=1e-5)
        np.testing.assert_allclose(frame.position.numpy()[7, 7], SITE, rtol=2e-7)


def test_a_mesh_that_is_moved_far_keeps_its_detail(renderer):
    scene = lucida.Scene()
    scene.add_mesh(WALL, [[0, 1, 2, 3]]).position = SITE
    scene.camera.look_at(np.add(SITE, (0, 0, 0.321)), SITE)
    frame = renderer.render(scene, size=(3, 3), spp=1, layers=["depth"])
    assert frame.depth.numpy()[1, 1] == pytest.approx(0.321, abs=1e-5)


def test_messages_hold_no_controls():
    with pytest.raises(lucida.Error, match="a b c"):
        lucida.Scene.open("a\x1bb\x9bc.lucida")
    with pytest.warns(UserWarning, match="a b c"):
        open_wall("usemtl a\x1bb\x9bc\n")
