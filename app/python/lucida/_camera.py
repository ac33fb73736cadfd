"""A scene's camera, as a photographer sets it or as OpenCV describes it."""

import math
from typing import Any

import numpy as np

from . import _lucida
from ._arrays import ArrayLike, Floats, affine, as_array, numbers, triple
from ._params import param_values
from ._values import picture_size

# Of the sensor that lens shift is measured on, in millimetres.
_SENSOR_HEIGHT = 24
# How far, in pixels, unequal focal lengths or a skew may move any point of the picture.
_MOST_MISFIT = 0.1


def _parameter(name: str) -> Any:
    key = f"camera.{name}"

    def put(camera: "Camera", value: Any) -> None:
        camera._core.reset_param(key) if value is None else camera._set(**{name: value})

    return property(lambda camera: camera._core.param(key), put, doc=_lucida.parameter(key)[2])


def _rigid(value: ArrayLike, name: str) -> Floats:
    matrix = affine(value, name)
    turn = matrix[:3, :3]
    if not np.allclose(turn.T @ turn, np.eye(3), atol=1e-3) or np.linalg.det(turn) < 0:
        raise ValueError(f"{name} must be a rotation and a translation, with no scale or mirror")
    return matrix


class Camera:
    """`scene.camera`. What is not set comes from the scene's file, or frames the whole scene.

    Its matrices are OpenCV's: x is right, y is down and z is ahead, and the centre of the top left pixel is
    at (0, 0). A `size` is (width, height), and by default the scene's.
    """

    __slots__ = ("_core",)

    eye: Any = _parameter("eye")
    target: Any = _parameter("target")
    up: Any = _parameter("up")
    focal_length: float = _parameter("focal_length")
    orthographic: bool = _parameter("orthographic")
    aperture: float = _parameter("aperture")
    f_stop: float = _parameter("f_stop")
    focus_distance: float = _parameter("focus_distance")
    shift_x: float = _parameter("shift_x")
    shift_y: float = _parameter("shift_y")
    shutter: float = _parameter("shutter")

    def __init__(self, core: _lucida.Scene) -> None:
        self._core = core

    def _set(self, **values: Any) -> None:
        self._core.set_params(param_values({f"camera.{name}": value for name, value in values.items()}), True)

    def _size(self, size: tuple[int, int] | None) -> tuple[int, int]:
        return self._core.size if size is None else picture_size(size)

    @property
    def fov(self) -> float:
        """The vertical field of view, in degrees."""
        return self._core.camera(self._core.size)[3]

    @fov.setter
    def fov(self, degrees: float) -> None:
        self._set(fov=degrees)

    def look_at(self, eye: ArrayLike, target: ArrayLike, up: ArrayLike = (0, 1, 0)) -> None:
        """Puts the camera at `eye`, and turns it to `target` with the picture's top towards `up`."""
        eye, target = triple(eye, "eye"), triple(target, "target")
        if eye == target:
            raise ValueError("the camera's eye and target are the same point")
        self._set(eye=eye, target=target, up=triple(up, "up"))

    @property
    def pose(self) -> Floats:
        """The 4x4 matrix from the camera's coordinates to the world's."""
        return self._pose(self._core.size)

    @pose.setter
    def pose(self, matrix: ArrayLike) -> None:
        pose = _rigid(matrix, "pose")
        eye = pose[:3, 3]
        # Far from the origin a near target would round the direction.
        self.look_at(eye, eye + max(1.0, float(np.linalg.norm(eye))) * pose[:3, 2], -pose[:3, 1])

    @property
    def extrinsics(self) -> Floats:
        """The 4x4 matrix [R|t] from the world's coordinates to the camera's: the inverse of `pose`."""
        return np.asarray(np.linalg.inv(self.pose), np.float64)

    @extrinsics.setter
    def extrinsics(self, matrix: ArrayLike) -> None:
        self.pose = np.linalg.inv(_rigid(matrix, "extrinsics"))

    def _pose(self, size: tuple[int, int]) -> Floats:
        eye, target, up = map(np.array, self._core.camera(size)[:3])
        if (eye == target).all():
            raise ValueError("the camera's eye and target are the same point")
        forward = (target - eye) / np.linalg.norm(target - eye)
        # As the renderer does, where the camera looks along `up`.
        sides = (np.cross(forward, up), np.cross(forward, (0, 0, -1)), np.array([1.0, 0, 0]))
        right = next(side / np.linalg.norm(side) for side in sides if side.any())
        pose = np.eye(4)
        pose[:3] = np.column_stack([right, np.cross(forward, right), forward, eye])
        return pose

    def _to_pixels(self, size: tuple[int, int]) -> tuple[Floats, bool]:
        """The intrinsics, and whether they are those of an orthographic view, which no depth divides."""
        eye, target, _, fov, orthographic, shift = self._core.camera(size)
        width, height = size
        focal = height / 2 / math.tan(math.radians(fov) / 2) / (math.dist(eye, target) if orthographic else 1)
        x, y = (width - 1) / 2 - height * shift[0], (height - 1) / 2 + height * shift[1]
        return np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]]), orthographic

    def intrinsics(self, size: tuple[int, int] | None = None) -> Floats:
        """The 3x3 matrix K, in pixels."""
        matrix, orthographic = self._to_pixels(self._size(size))
        if orthographic:
            raise ValueError("an orthographic camera has no intrinsics: use project()")
        return matrix

    def set_intrinsics(self, matrix: ArrayLike, size: tuple[int, int]) -> None:
        """Takes the 3x3 matrix K of a picture of that size, which becomes the scene's. Pixels are square."""
        width, height = picture_size(size)
        k = numbers(matrix, "the intrinsics", 3, 3)
        (fx, skew, x), (_, fy, y) = k[:2].tolist()
        if not (fx > 0 and fy > 0 and np.allclose([k[1, 0], *k[2]], (0, 0, 0, 1))):
            raise ValueError(
                "the intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0"
            )
        misfit = abs(fy / fx - 1) * max(x, width - x) + abs(skew / fx) * max(y, height - y)
        if misfit > _MOST_MISFIT:
            raise ValueError(
                "pixels are square, so give fx and fy one value and the skew 0: these would be "
                f"{misfit:.2g} pixels off at the picture's edge"
            )
        self._set(
            fov=math.degrees(2 * math.atan(height / 2 / fy)),
            shift_x=_SENSOR_HEIGHT * ((width - 1) / 2 - x) / height,
            shift_y=_SENSOR_HEIGHT * (y - (height - 1) / 2) / height,
            orthographic=False,
        )
        self._core.size = width, height

    def project(self, points: ArrayLike, size: tuple[int, int] | None = None) -> Floats:
        """The pixels (x, y) of world points with the shape (..., 3). They are NaN behind the camera."""
        world = as_array(points, "points")
        if world.shape[-1:] != (3,):
            raise ValueError(f"points must have the shape (..., 3), not {world.shape}")
        pose = self._pose(self._size(size))
        matrix, orthographic = self._to_pixels(self._size(size))
        local = (world - pose[:3, 3]) @ pose[:3, :3]
        depth = np.where(local[..., 2:] > 0, 1 if orthographic else local[..., 2:], np.nan)
        return np.asarray(local[..., :2] / depth * matrix[0, 0] + matrix[:2, 2])

    def __repr__(self) -> str:
        eye, target, _, fov, *_ = self._core.camera(self._core.size)
        eye_text, target_text = (", ".join(f"{x:.4g}" for x in point) for point in (eye, target))
        return f"<lucida.Camera at ({eye_text}) towards ({target_text}), fov {fov:.4g}>"
