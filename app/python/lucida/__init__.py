"""Lucida, a path tracer for GPUs and CPUs: scenes in, arrays out.

>>> scene = lucida.Scene()
>>> scene.load("chair.glb")
>>> frame = lucida.Renderer().render(scene, size=(512, 512), spp=16, denoise="oidn", layers=["depth"])
>>> frame.save("chair.png")
"""

from . import _lucida
from ._camera import Camera
from ._frame import GROUND_ID, Frame, Layer
from ._lucida import Error
from ._material import Material
from ._nodes import Light, Node
from ._params import Params
from ._renderer import LAYERS, Renderer
from ._scene import Scene
from ._tools import devices, merge, view

__version__ = _lucida.version
__all__ = [
    "GROUND_ID",
    "LAYERS",
    "Camera",
    "Error",
    "Frame",
    "Layer",
    "Light",
    "Material",
    "Node",
    "Params",
    "Renderer",
    "Scene",
    "devices",
    "merge",
    "view",
]
