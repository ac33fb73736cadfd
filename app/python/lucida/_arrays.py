"""Takes in arrays of any library and number type, and checks their shapes and values."""

from typing import Any, Protocol, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _lucida


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


ArrayLike: TypeAlias = npt.ArrayLike | SupportsDLPack
Floats: TypeAlias = npt.NDArray[np.float64]

DLPACK_CPU = 1
DLPACK_CUDA = 2
# Far beyond any scene, yet its square is still a 32-bit float.
FAR = 1e12
LONGEST_SIDE = 32768


def as_array(value: Any, name: str) -> npt.NDArray[Any]:
    """Real numbers in host memory."""
    if type(value) is np.ndarray and value.dtype.kind == "f":
        return value
    if hasattr(value, "detach") and hasattr(value, "cpu"):
        # PyTorch lends no tensor that has gradients, and NumPy knows none of its narrow floats.
        value = value.detach().cpu()
        value = value.float() if value.is_floating_point() and value.element_size() < 4 else value
    elif hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
        if value.__dlpack_device__()[0] != DLPACK_CPU:
            value = np.from_dlpack(value, device="cpu")
        elif not hasattr(value, "__array__"):
            value = np.from_dlpack(value)
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not an array of numbers: {error}") from None
    if array.dtype.kind in "fiub":
        return array
    if array.dtype.kind == "V" and np.can_cast(array.dtype, np.float32):
        return array.astype(np.float32)
    raise ValueError(f"{name} takes real numbers, not {value!r:.60}")


def check_shape(array: npt.NDArray[Any], name: str, *shape: int | None) -> None:
    """None stands for any length but 0."""
    fits = array.ndim == len(shape) and all(
        length > 0 if wanted is None else length == wanted
        for length, wanted in zip(array.shape, shape, strict=True)
    )
    if not fits:
        text = ", ".join("n" if length is None else str(length) for length in shape)
        raise ValueError(f"{name} must have the shape ({text}{',' * (len(shape) == 1)}), not {array.shape}")


def check_range(array: npt.NDArray[Any], name: str, low: float = -FAR, high: float = FAR) -> None:
    for extreme in (array.min().item(), array.max().item()):
        if not low <= extreme <= high:
            raise ValueError(f"{name} takes numbers from {low:g} to {high:g}, not {extreme}")


def numbers(value: Any, name: str, *shape: int | None, dtype: npt.DTypeLike = np.float64) -> npt.NDArray[Any]:
    """Finite, and contiguous."""
    array = as_array(value, name)
    check_shape(array, name, *shape)
    check_range(array, name)
    return np.ascontiguousarray(array, dtype)


def triple(value: Any, name: str) -> tuple[float, float, float]:
    array = as_array(value, name)
    if array.shape != (3,):
        raise ValueError(f"{name} must have the shape (3,), not {array.shape}")
    x, y, z = map(float, array.tolist())
    if not (abs(x) <= FAR and abs(y) <= FAR and abs(z) <= FAR):
        raise ValueError(f"{name} takes numbers from {-FAR:g} to {FAR:g}, not {(x, y, z)}")
    return x, y, z


def affine(value: Any, name: str) -> Floats:
    """A 4x4 matrix, from that or its top three rows."""
    matrix = numbers(value, name, None, 4)
    if len(matrix) not in (3, 4) or not np.allclose(matrix[3:], (0, 0, 0, 1), atol=1e-6):
        raise ValueError(f"{name} must be 3x4, or 4x4 with the last row 0, 0, 0, 1")
    return np.vstack([matrix[:3], (0, 0, 0, 1)])


def triangles(value: Any, vertices: int) -> npt.NDArray[np.uint32]:
    """Quadrilaterals are cut in two."""
    faces = as_array(value, "faces")
    if faces.ndim == 2 and faces.shape[1] == 4:
        faces = faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    check_shape(faces, "faces", None, 3)
    check_range(faces, f"faces, with {vertices} vertices,", 0, vertices - 1)
    indices = np.ascontiguousarray(faces, np.uint32)
    if faces.dtype.kind == "f" and (indices != faces).any():
        raise ValueError("faces takes whole numbers")
    return indices


def _shares(array: npt.NDArray[Any], name: str) -> npt.NDArray[np.float32]:
    """An image file's integers, from 0 to 1."""
    white = 1 if array.dtype == np.bool_ else 65535 if array.dtype == np.uint16 else 255
    check_range(array, name, 0, white)
    return array.astype(np.float32) / np.float32(white)


def _linear(array: npt.NDArray[Any], name: str, high: float) -> npt.NDArray[Any]:
    """Floats are linear already, and integers are sRGB."""
    if array.dtype.kind == "f":
        check_range(array, name, 0, high)
        return array
    encoded = _shares(array, name)
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def _channels(value: Any, name: str) -> npt.NDArray[Any]:
    image = as_array(value, name)
    image = image[..., None] if image.ndim == 2 else image
    if image.ndim != 3 or image.shape[2] not in (1, 3, 4) or image.size == 0:
        raise ValueError(
            f"{name} must have the shape (height, width) or (height, width, 3 or 4), not {image.shape}"
        )
    if max(image.shape) > LONGEST_SIDE:
        raise ValueError(f"{name} may be at most {LONGEST_SIDE} pixels each way, not {image.shape}")
    return image


def vertex_colors(value: Any, count: int) -> npt.NDArray[np.float32]:
    """Linear RGBA, all opaque."""
    given = as_array(value, "colors")
    given = given[:, :3] if given.ndim == 2 and given.shape[1] == 4 else given
    check_shape(given, "colors", count, 3)
    colors = np.ones((count, 4), np.float32)
    colors[:, :3] = _linear(given, "colors", 1)
    return colors


def texture(value: Any, name: str, *, high: float = 1) -> _lucida.Picture:
    """Floats and 16-bit integers keep their precision, and other integers have 8 bits."""
    image = _channels(value, name)
    kind: type[np.float32 | np.uint16 | np.uint8]
    if image.dtype.kind == "f":
        check_range(image, name, 0, high)
        kind, white = np.float32, 1
    elif image.dtype == np.uint16:
        kind, white = np.uint16, 65535
    else:
        image = image if image.dtype == np.uint8 else np.rint(255 * _shares(image, name))
        kind, white = np.uint8, 255
    pixels = np.full((*image.shape[:2], 4), white, kind)
    pixels[..., : max(image.shape[2], 3)] = image
    return _lucida.texture(pixels)


def radiance(value: Any, name: str) -> _lucida.Picture:
    image = _channels(value, name)[..., :3]
    pixels = np.ones((*image.shape[:2], 4), np.float32)
    pixels[..., :3] = _linear(image, name, FAR)
    return _lucida.radiance(pixels)
