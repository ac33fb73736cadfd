"""Renders a glTF file with Blender's Cycles, set up to converge to the truth."""

import argparse
import logging
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from description import Array
from mathutils import Vector
from racing import MAX_BOUNCES, Renderer, numbers, picture_size


def z_up(point: str) -> Any:
    x, y, z = numbers(point)
    return Vector((x, -z, y))


def add_camera(scene: Any, args: argparse.Namespace) -> None:
    lens = bpy.data.cameras.new("race")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = math.radians(args.fov)
    view = z_up(args.target) - z_up(args.eye)
    lens.clip_start, lens.clip_end = 1e-3 * view.length, 1e5 * view.length
    scene.camera = bpy.data.objects.new("race", lens)
    scene.camera.location = z_up(args.eye)
    scene.camera.rotation_euler = view.to_track_quat("-Z", "Y").to_euler()
    scene.collection.objects.link(scene.camera)


def add_environment(scene: Any, path: Path) -> None:
    scene.world = bpy.data.worlds.new("race")
    nodes, links = scene.world.node_tree.nodes, scene.world.node_tree.links
    direction, turn, image = (nodes.new(f"ShaderNode{n}") for n in ("TexCoord", "Mapping", "TexEnvironment"))
    # The middle of Blender's maps is towards +X, and that of Lucida's towards Blender's +Y.
    turn.inputs["Rotation"].default_value = (0, 0, -math.pi / 2)
    image.image = bpy.data.images.load(str(path.absolute()))
    links.new(direction.outputs["Generated"], turn.inputs["Vector"])
    links.new(turn.outputs["Vector"], image.inputs["Vector"])
    links.new(image.outputs["Color"], nodes["Background"].inputs["Color"])


def use_gpu(scene: Any, back_end: str) -> None:
    preferences = bpy.context.preferences.addons["cycles"].preferences
    preferences.compute_device_type = back_end
    devices = preferences.get_devices_for_type(back_end)
    gpus = [device for device in devices if device.type == back_end]
    if not gpus:
        raise SystemExit(f"Cycles finds no {back_end} device")
    for device in devices:
        device.use = device == gpus[0]
    scene.cycles.device = "GPU"


def cycles(args: argparse.Namespace, output: Path, clock: Callable[[], float]) -> Renderer:
    """`output` is an .exr file. The seconds include set-up, most of which only the first render needs."""
    logging.disable(logging.INFO)  # the importer names every mesh
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(
        filepath=str(args.model.absolute()), export_import_convert_lighting_mode="COMPAT"
    )
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    add_camera(scene, args)
    if args.env:
        add_environment(scene, Path(args.env))
    if args.device == "cuda":
        use_gpu(scene, args.back_end)
    settings = scene.cycles
    for kind in ("max", "diffuse", "glossy", "transmission", "volume", "transparent_max"):
        setattr(settings, f"{kind}_bounces", MAX_BOUNCES)
    settings.pixel_filter_type = "BOX"
    settings.sample_clamp_direct = settings.sample_clamp_indirect = settings.blur_glossy = 0
    settings.use_adaptive_sampling = settings.use_denoising = False
    scene.render.resolution_x, scene.render.resolution_y = width, height = picture_size(args)
    scene.render.use_persistent_data = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_depth = "32"

    def render(spp: int, seed: int) -> tuple[Array, float]:
        settings.samples, settings.seed = spp, seed
        start = clock()
        bpy.ops.render.render()
        seconds = clock() - start
        bpy.data.images["Render Result"].save_render(str(output))
        image = bpy.data.images.load(str(output))
        pixels = np.empty(height * width * 4, dtype=np.float32)
        image.pixels.foreach_get(pixels)
        bpy.data.images.remove(image)
        return pixels.reshape(height, width, 4)[::-1, :, :3].astype(float), seconds

    return render
