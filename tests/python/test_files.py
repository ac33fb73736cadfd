"""Projects and pictures, against the command line."""

import json
import os
import shutil
from pathlib import Path

import lucida
import numpy as np
import pytest
from shapes import SQUARE, SQUARE_FACES, SQUARE_UVS, grid, pair, read_pfm, wall, write_gltf

RELEASED = sorted((Path(__file__).parents[1] / "app/project/fixtures").glob("**/*.lucida"))


def assert_same(frame, path):
    np.testing.assert_allclose(frame.color[..., :3], read_pfm(path), rtol=1e-4, atol=1e-5)


def scene_of_arrays():
    rng = np.random.default_rng(0)
    material = lucida.Material(base_color=rng.random((8, 8, 3)), roughness=rng.random((4, 4)))
    scene, square = wall(material=material, uvs=SQUARE_UVS, name='a "b"/é')
    square.position = (0, 0, -1)
    vertices, faces = grid(4)
    sheet = scene.add_mesh(vertices, faces, colors=rng.random((16, 3)), smooth=True)
    sheet.vertices = vertices * 0.4 + rng.normal(0, 0.03, (16, 3))
    sheet.copy().position = (1, 0, 0.5)
    scene.add_mesh(sheet.vertices + np.array([-1, 0, 0]), faces, material=lucida.Material("gold"))
    scene.load(write_gltf("two.gltf")).position = (0, 1.2, -2)
    scene.find("left").material = material
    scene.add_light("rect", position=(2, 3, 2), target=(0, 0, 0), size=(1, 1), intensity=20)
    scene.environment = rng.random((8, 16, 3))
    return scene


@pytest.mark.parametrize(
    ("source", "options", "flags"),
    [
        ("builtin:cornell", {}, []),
        ("builtin:cornell", {"denoise": "oidn", "seed": 5}, ["--denoise", "oidn", "--seed", 5]),
        ("builtin:gem", {"params": {"camera.fov": 20}}, ["--fov", 20]),
        ("two.gltf", {"look": "product"}, ["--look", "product"]),
        ("two.gltf", {"time": 0.5}, ["--set", "scene.time=0.5"]),
        ("part.STL", {"look": "clay"}, ["--look", "clay"]),
    ],
)
def test_the_command_line_gives_the_same_picture(renderer, program, source, options, flags):
    write_gltf("two.gltf")
    Path("part.STL").write_text(
        "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 3\n"
        "endloop\nendfacet\nendsolid\n"
    )
    program(
        "render", source, "--device", renderer.device, "--size", "40x30", "--spp", 8, "-o", "a.pfm", *flags
    )
    loaded = lucida.Scene()
    loaded.load(source)
    for scene in (loaded, lucida.Scene.open(source)):
        assert_same(renderer.render(scene, (40, 30), 8, **options), "a.pfm")


def test_a_short_denoised_picture_skips_guiding_as_on_the_command_line(gpu, program):
    scene = scene_of_arrays()
    scene.save("a.lucida")
    program("render", "a.lucida", "--size", "256x256", "--spp", 16, "--denoise", "fast", "-o", "a.pfm")
    plain, unguided, guided = (
        gpu.render(scene, (256, 256), 16, denoise="fast", params={"render.guiding": guiding})
        for guiding in (None, False, True)
    )

    def share_apart(other):
        return 1 - np.isclose(plain.color[..., :3], other[..., :3], rtol=1e-2, atol=1e-3).mean()

    # The program adds its samples in other batches, and the wavelet filter magnifies the film's rounding.
    assert share_apart(read_pfm("a.pfm")) < 0.003
    np.testing.assert_array_equal(unguided.color, plain.color)
    assert share_apart(guided.color) > 0.01


def test_a_saved_scene_keeps_its_arrays(renderer, program):
    scene = scene_of_arrays()
    frame = renderer.render(scene, spp=4)
    Path("first").mkdir()
    scene.save(Path("first/my shot.lucida"))
    reopened = lucida.Scene.open("first/my shot.lucida")
    np.testing.assert_array_equal(reopened.find("mesh").vertices, scene.find("mesh").vertices)
    program("render", "first/my shot.lucida", "--device", renderer.device, "--spp", 4, "-o", "a.pfm")
    assert_same(frame, "a.pfm")

    reopened.save("second.lucida")
    shutil.rmtree("first")
    assert_same(lucida.Renderer(renderer.device).render(lucida.Scene.open("second.lucida"), spp=4), "a.pfm")
    reopened.find("mesh").vertices = np.zeros((16, 3))


@pytest.mark.parametrize(
    ("texel", "radiance"), [(np.float32(37.001), 37.001), (np.uint16(100), 100 / 65535 / 12.92)]
)
def test_a_deep_texture_keeps_its_precision_through_a_project(cpu, texel, radiance):
    scene, _ = wall(
        material=lucida.Material(base_color=0, specular=0, emission_color=np.full((2, 2, 3), texel))
    )
    scene.environment = (0, 0, 0)
    scene.save("a.lucida")
    for shown in (scene, lucida.Scene.open("a.lucida")):
        assert cpu.render(shown, spp=1).color[16, 24, 0] == pytest.approx(radiance, rel=1e-5)


def test_saving_again_leaves_an_older_copy_whole():
    scene, square = wall()
    scene.save("a.lucida")
    shutil.copy("a.lucida", "older.lucida")
    square.vertices = SQUARE * 2
    scene.save("a.lucida")
    assert [lucida.Scene.open(name).bounds[1, 0] for name in ("older.lucida", "a.lucida")] == [1, 2]


def test_a_scene_with_no_model_stays_so():
    scene = lucida.Scene()
    scene.add_light("sun")
    scene.save("a.lucida")
    assert [node.name for node in lucida.Scene.open("a.lucida").nodes] == ["sun"]


def test_paths_outlast_a_change_of_folder(cpu):
    cpu.render(wall()[0], spp=1).save("light.exr")
    scene, _ = pair()
    scene.environment = "light.exr"
    Path("elsewhere").mkdir()
    os.chdir("elsewhere")
    scene.save("a.lucida")
    cpu.render(lucida.Scene.open("a.lucida"), spp=1).save("a.exr")
    assert json.loads(Path("a.lucida").read_text())["params"]["env.source"] == "../light.exr"


def test_a_picture_opens_as_its_scene(cpu):
    scene, model = pair()
    model.rotation = (0, 20, 0)
    frame = cpu.render(scene, (30, 20), 3, look="dark")
    frame.save("a.png")
    frame.save("a.pfm")
    assert_same(cpu.render(lucida.Scene.open("a.png")), "a.pfm")

    cpu.render(wall()[0], spp=1).save("arrays.png")
    with pytest.raises(lucida.Error, match="arrays, which only a saved scene keeps"):
        lucida.Scene.open("arrays.png")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("project", RELEASED, ids=lambda path: path.stem)
def test_projects_of_earlier_releases(cpu, program, project):
    program("render", project, "--device", "cpu", "--size", "32x24", "--spp", 2, "-o", "a.pfm")
    scene = lucida.Scene.open(project)
    assert_same(cpu.render(scene, (32, 24), 2), "a.pfm")
    scene.add_mesh(SQUARE * 0.1, SQUARE_FACES)
    scene.save("edited.lucida")
    program("render", "edited.lucida", "--device", "cpu", "--size", "32x24", "--spp", 2, "-o", "b.pfm")
    assert_same(lucida.Renderer("cpu").render(scene, (32, 24), 2), "b.pfm")


@pytest.mark.parametrize("denoise", ["off", "fast"])
def test_ranges_of_samples_merge_into_the_whole(renderer, denoise):
    scene = scene_of_arrays()
    for part in (range(3), range(3, 8)):
        renderer.render(scene, samples=part, denoise=denoise).save(f"{part.start}.exr")
    lucida.merge(Path().glob("*.exr"), "merged.pfm", device=renderer.device)
    whole = renderer.render(scene, spp=8, denoise=denoise)
    np.testing.assert_allclose(whole.color[..., :3], read_pfm("merged.pfm"), rtol=2e-3, atol=1e-4)


def test_a_part_merges_with_one_of_the_command_line(cpu, program):
    scene = lucida.Scene.open(write_gltf("two.gltf"))
    cpu.render(scene, (32, 24), samples=range(2), look="product").save("a.exr")
    program(
        "render", "two.gltf", "--device=cpu", "--size=32x24", "--look=product", "--samples=2:4", "-o", "b.exr"
    )
    program("merge", "a.exr", "b.exr", "-o", "merged.pfm")
    assert_same(cpu.render(scene, (32, 24), 4, look="product"), "merged.pfm")


def test_parts_of_different_arrays_are_refused(cpu):
    scene, square = wall()
    cpu.render(scene, samples=range(1)).save("a.exr")
    square.vertices = SQUARE * (1, 1, 1) + (0, 0, 1e-3) * SQUARE[:, :1]
    cpu.render(scene, samples=range(1, 2)).save("b.exr")
    with pytest.raises(lucida.Error, match="the scene"):
        lucida.merge(["a.exr", "b.exr"], "merged.png")


def test_an_exr_can_hold_the_compositing_layers(cpu):
    cpu.render(pair()[0], spp=1, params={"render.layers": True}).save("a.exr")
    content = Path("a.exr").read_bytes()
    assert all(name in content for name in (b"albedo.R", b"CryptoObject00.R", b'"left"'))


def test_an_input_is_never_replaced(cpu):
    scene, _ = wall()
    cpu.render(scene, spp=1).save("light.exr")
    scene.environment = Path("light.exr")
    with pytest.raises(lucida.Error, match="one of the inputs"):
        cpu.render(scene, spp=1).save("light.exr")


def test_names_that_are_not_utf8(cpu):
    name = os.fsdecode(b"caf\xe9")
    scene = lucida.Scene()
    assert scene.load(write_gltf(f"{name}.gltf")).name == name
    scene.save(f"{name}.lucida")
    assert lucida.Scene.open(f"{name}.lucida").children[0].name == name
    with pytest.raises(lucida.Error, match="missing"):
        scene.load(f"missing {name}.gltf")


def test_the_viewer_is_given_the_scene(monkeypatch, tmp_path):
    viewer = tmp_path / "viewer"
    viewer.write_text('#!/bin/sh\ncp "$1" "$(dirname "$1")/seen.lucida"\n')
    viewer.chmod(0o755)
    monkeypatch.setattr("lucida._tools._PROGRAM", viewer)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    project = lucida.view(wall()[0])
    np.testing.assert_array_equal(lucida.Scene.open(project.with_stem("seen")).find("mesh").vertices, SQUARE)


def test_a_viewer_with_no_display_says_so(monkeypatch, tmp_path):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(lucida.Error, match=r"display|window"):
        lucida.view(wall()[0])
