"""Layers in PyTorch and CuPy, and their arrays in scenes."""

import gc

import lucida
import numpy as np
import pytest
from shapes import SQUARE, SQUARE_FACES, wall


def test_pytorch_shares_every_layer(renderer):
    torch = pytest.importorskip("torch")
    frame = renderer.render(wall()[0], spp=1, layers=lucida.LAYERS)
    for layer in (*frame.layers.values(), frame.srgb):
        tensor = torch.from_dlpack(layer)
        assert str(tensor.device) == renderer.device
        np.testing.assert_array_equal(tensor.cpu(), layer)
        tensor.fill_(7).cpu()
        assert (layer == 7).all()


def test_cupy_shares_every_layer(gpu):
    cupy = pytest.importorskip("cupy")
    frame = gpu.render(wall()[0], spp=1, layers=lucida.LAYERS)
    for layer in frame.layers.values():
        array = cupy.from_dlpack(layer)
        assert array.data.ptr == cupy.asarray(layer).data.ptr == layer.__cuda_array_interface__["data"][0]
        np.testing.assert_array_equal(array.get(), layer)


def test_a_layer_is_whole_on_any_stream(gpu):
    torch = pytest.importorskip("torch")
    scene, _ = wall()
    with torch.cuda.stream(torch.cuda.Stream()):
        for seed in range(5):
            frame = gpu.render(scene, (1024, 1024), 4, denoise="oidn", seed=seed)
            early = [torch.from_dlpack(frame.color).clone(), torch.from_dlpack(frame.srgb).clone()]
            torch.cuda.synchronize()
            np.testing.assert_array_equal(early[0].cpu(), frame.color)
            np.testing.assert_array_equal(early[1].cpu(), frame.srgb)


def test_a_dropped_tensor_is_not_overwritten_while_kernels_wait_to_read_it(gpu):
    torch = pytest.importorskip("torch")
    scene, _ = wall()

    def depth(distance):
        frame = gpu.render(scene, (1024, 1024), 1, layers="depth", params={"camera.eye": (0, 0, distance)})
        return torch.from_dlpack(frame.depth)

    # Until memory is being used again, and each kernel has been loaded, since both would wait for the GPU.
    places = {depth(9).min().item() and depth(9).data_ptr() for _ in range(12)}
    assert len(places) < 12
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor = depth(3)
        tensor.min()
        torch.cuda._sleep(1_000_000_000)
        nearest = tensor.min()
        del tensor
        gc.collect()
        for _ in range(12):
            depth(9)
        assert nearest.item() == pytest.approx(3)


def test_tensors_come_in(renderer):
    torch = pytest.importorskip("torch")
    faces = torch.tensor(SQUARE_FACES, device=renderer.device)
    for dtype in (torch.bfloat16, torch.float16, torch.float64):
        vertices = torch.tensor(SQUARE, dtype=dtype, device=renderer.device, requires_grad=True)
        node = lucida.Scene().add_mesh(vertices, faces)
        node.position = vertices[2]
        np.testing.assert_array_equal(node.bounds, [(0, 0, 0), (2, 2, 0)])


def test_cupy_arrays_and_layers_come_in(gpu):
    cupy = pytest.importorskip("cupy")
    scene = lucida.Scene()
    np.testing.assert_array_equal(
        scene.add_mesh(cupy.asarray(SQUARE), cupy.asarray(SQUARE_FACES)).vertices, SQUARE
    )
    scene.background = gpu.render(wall()[0], spp=1).color
    assert gpu.render(scene, (48, 32), 1).color[0, 0, 0] == pytest.approx(1)
