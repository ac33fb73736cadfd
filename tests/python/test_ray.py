"""lucida.ray on a cluster of two CPU machines, all on this one, against the pictures of a single renderer."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import lucida
import numpy as np
import pytest
from shapes import read_pfm

# Ray reads these as it is imported. The first keeps it to the loopback address.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
ray = pytest.importorskip("ray", reason="Ray is not installed; .ci/run installs it in build/ray")

from lucida.ray import Job, JobsFailed, render_jobs, render_picture  # noqa: E402
from ray.cluster_utils import Cluster  # noqa: E402

SMALL = {"size": (24, 16), "spp": 4}
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


@pytest.fixture(scope="module")
def head():
    with pytest.MonkeyPatch.context() as patch:
        # With the dashboard and the statistics off, Ray still starts their process, which asks the DNS and
        # the clouds' metadata servers where it runs.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        # The workers start in folders of their own.
        patch.setenv("PYTHONPATH", str(Path(lucida.__file__).absolute().parent.parent))
        config = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
        cluster = Cluster(
            True, head_node_args={"num_cpus": 0, "include_dashboard": False, "_system_config": config}
        )
        patch.setenv("RAY_ADDRESS", cluster.address)
        ray.init()
        yield cluster
        ray.shutdown()
        cluster.shutdown()


@pytest.fixture
def cluster(head, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    while len(head.worker_nodes) < 2:
        head.add_node(num_cpus=1)
    head.wait_for_nodes()
    return head


def assert_shows(path, scene, **options):
    wanted = np.asarray(lucida.Renderer("cpu").render(scene, **options).color)[..., :3]
    assert wanted.mean() > 0.01
    np.testing.assert_allclose(read_pfm(path), wanted, rtol=1e-3, atol=1e-4)


def test_every_picture_arrives_though_a_machine_is_killed_in_the_middle_of_a_job(cluster):
    def hangs_the_first_time():
        if not Path("victim").exists():
            Path("draft").write_text(ray.get_runtime_context().get_node_id())
            Path("draft").rename("victim")
            time.sleep(600)
        return lucida.Scene.open("builtin:gem")

    def kill_its_machine():
        deadline = time.monotonic() + 300
        while not Path("victim").exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        (node,) = (node for node in cluster.worker_nodes if node.node_id == Path("victim").read_text())
        cluster.remove_node(node, allow_graceful=False)

    names = ["builtin:cornell", "builtin:cornell", "builtin:spheres", "builtin:gem", "builtin:cornell"]
    jobs = [Job(name, f"out/{seed}.pfm", seed=seed, **SMALL) for seed, name in enumerate(names)]
    shares = []
    killer = threading.Thread(target=kill_its_machine)
    killer.start()
    render_jobs([Job(hangs_the_first_time, "out/gem.pfm", **SMALL), *jobs], progress=shares.append)
    killer.join()

    assert len(cluster.worker_nodes) == 1
    assert shares == [done / 6 for done in range(1, 7)]
    assert_shows("out/gem.pfm", lucida.Scene.open("builtin:gem"), **SMALL)
    for seed, name in enumerate(names):
        assert_shows(f"out/{seed}.pfm", lucida.Scene.open(name), seed=seed, **SMALL)


def test_ranges_of_samples_merge_into_the_one_picture_though_a_machine_is_killed(cluster):
    def kill_one(_share):
        if len(cluster.worker_nodes) == 2:
            cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=False)

    scene = lucida.Scene()
    scene.add_mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)], [(0, 1, 2), (0, 3, 1), (0, 2, 3)])
    scene.add_light("rect", position=(1, 2, 2), target=(0, 0, 0), size=(1, 1), intensity=20)
    options = {"size": (24, 16), "spp": 23, "denoise": "fast", "look": "product"}
    render_picture(scene, ["out/a.pfm", "out/a.png"], parts=5, progress=kill_one, **options)

    assert len(cluster.worker_nodes) == 1
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.pfm", "a.png"]
    assert_shows("out/a.pfm", scene, **options)


def test_bad_jobs_are_reported_once_the_others_are_rendered(cluster):
    Path("kept.png").write_text("kept")
    bad = {
        Job("gone.glb", "a.png"): "gone.glb",
        Job("builtin:cornell", "b.png", spp=-1): "ValueError",
        Job(lambda: os._exit(1), "c.png"): "3 workers were lost",
    }
    with pytest.raises(JobsFailed) as failure:
        render_jobs(
            [*bad, Job("gone.glb", "kept.png"), Job("builtin:cornell", "d.png", **SMALL)], skip_existing=True
        )
    assert list(failure.value.errors) == list(bad)
    for job, cause in bad.items():
        assert cause in failure.value.errors[job]
    assert sorted(path.name for path in Path().iterdir()) == ["d.png", "kept.png"]
    assert Path("kept.png").read_text() == "kept"


def test_mistakes_are_refused_before_anything_is_written(cluster):
    with pytest.raises(ValueError, match="another output"):
        render_jobs([Job("a.glb", "out/a.png"), Job("b/A.glb", "out/../out/A.png")])
    with pytest.raises(TypeError, match="sample"):
        Job("a.glb", "out/a.png", sample=3)
    with pytest.raises(ValueError, match="no flow"):
        Job("a.glb", "out/a.npz", layers=["depth", "flow"])
    with pytest.raises(lucida.Error, match="no cuda device"):
        render_jobs([Job("a.glb", "out/a.png")], device="cuda")
    with pytest.raises(ValueError, match="ends in"):
        render_picture("builtin:gem", "out/a.gif", spp=4)
    assert not list(Path().iterdir())


@pytest.mark.skipif(len(lucida.devices()) > 1, reason="it needs a machine with no GPU")
def test_a_gpu_that_does_not_open_is_an_error(cluster):
    node = cluster.add_node(num_cpus=0, num_gpus=1)
    try:
        with pytest.raises(lucida.Error, match="no worker could start: no CUDA device"):
            render_jobs([Job("builtin:gem", "a.png", **SMALL)])
    finally:
        cluster.remove_node(node)


def test_the_example(cluster):
    for name in ("a.obj", "b c.obj"):
        Path(name).write_text(TRIANGLE)
    example = Path(__file__).parents[2] / "examples/python/cluster.py"
    subprocess.run([sys.executable, example, "a.obj", "b c.obj", "--size", "16", "--spp", "2"], check=True)
    sizes = {str(path): lucida.Scene.open(path).size for path in Path("pictures").rglob("*.png")}
    assert sizes == {
        "pictures/small/a.png": (16, 16),
        "pictures/small/b c.png": (16, 16),
        "pictures/poster.png": (64, 48),
    }
