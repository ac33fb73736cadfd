"""Rendering on many GPUs and machines, with a Ray actor for each GPU. It needs the extra `lucida[ray]`.

Call `ray.init()` first. Every machine must see the models and the outputs' folders under the same paths.
"""

from __future__ import annotations

import inspect
import itertools
import operator
import os
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ._lucida import Error
from ._renderer import Renderer
from ._scene import Scene
from ._tools import _paths, merge
from ._values import PathLike, path_text, warn

try:
    import ray
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("lucida.ray needs Ray: pip install 'lucida[ray]'", name="ray") from missing

__all__ = ["Job", "JobsFailed", "render_jobs", "render_picture"]

#: A job that has taken so many workers with it is taken to be the cause.
_TRIES = 3

Progress = Callable[[float], object]


class Job:
    """One picture.

    Args:
        scene: What `Scene.open` takes, or a function that builds a `Scene` on the worker.
        output: One file or several, as `Frame.save` takes them.
        options: Those of `Renderer.render`, such as `size`, `spp` and `denoise`, but not the flow.
    """

    def __init__(
        self, scene: PathLike | Callable[[], Scene], output: PathLike | Iterable[PathLike], **options: Any
    ) -> None:
        if isinstance(scene, Scene):
            raise TypeError(
                "a Scene cannot travel to a worker: give its saved file, or a function that builds it"
            )
        inspect.signature(Renderer.render).bind(None, scene, **options)
        if "flow" in options.get("layers", ()) or options.get("flow_to") is not None:
            raise ValueError("a job has no earlier picture, and so no flow")
        self.scene = scene if callable(scene) else path_text(scene)
        self.outputs = [Path(name) for name in _paths(output, "output")]
        self.options = options

    def __repr__(self) -> str:
        return f"<lucida.ray.Job {self.outputs[0]}>"


class JobsFailed(Error):
    """Raised once all the other jobs are done. `errors` gives each failed job's reason."""

    def __init__(self, errors: Mapping[Job, str]) -> None:
        self.errors = dict(errors)
        lines = [f"{job.outputs[0]}: {reason}" for job, reason in itertools.islice(errors.items(), 10)]
        super().__init__("\n  ".join([f"{len(errors)} of the jobs failed:", *lines]))

    def __reduce__(self) -> Any:
        return JobsFailed, (self.errors,)


class _Worker:
    """Keeps a renderer, and the last file's scene for the next job of that file."""

    def start(self, device: str, folder: Path) -> None:
        os.chdir(folder)
        self._renderer = Renderer(device)
        self._opened: tuple[object, Scene] | None = None

    def render(self, job: Job) -> str | None:
        """Returns why the job failed, if it did, and raises an exception if the device has failed."""
        try:
            frame = self._renderer.render(self._scene_of(job), **job.options)
            for output in job.outputs:
                frame.save(output)
        except Exception as error:
            self._renderer.render(Scene(), (1, 1), 1)
            return str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
        return None

    def _scene_of(self, job: Job) -> Scene:
        if callable(job.scene):
            return job.scene()
        # These two decide how a file is read.
        params = job.options.get("params") or {}
        given = {key: params[key] for key in ("scene.look", "scene.variant") if key in params}
        if job.options.get("look") is not None:
            given["scene.look"] = job.options["look"]
        if self._opened is None or self._opened[0] != (job.scene, given):
            self._opened = (job.scene, given), Scene.open(job.scene, given)
        return self._opened[1]


class _Pool:
    """Gives each worker one job at a time, and replaces those that are lost."""

    def __init__(self, device: str, workers: int | None) -> None:
        if device not in ("auto", "cpu", "cuda"):
            raise ValueError(f'device is "auto", "cpu" or "cuda", not {device!r}')
        if workers is not None and operator.index(workers) < 1:
            raise ValueError(f"workers is at least 1, not {workers}")
        if not ray.is_initialized():
            raise Error("Ray is not connected: call ray.init() first")
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        gpus = int(sum(node.get("GPU", 0) for node in nodes))
        cores = [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]
        self._device = device if device != "auto" else "cuda" if gpus else "cpu"
        self.size = workers or (gpus if self._device == "cuda" else len(cores))
        if self.size == 0:
            raise Error(f"the cluster has no {self._device} device: give workers=N to wait for some")
        # One renderer uses all the cores of its machine.
        share = max(min(cores, default=1) * min(len(cores), self.size) // self.size, 1)
        needs = {"num_gpus": 1, "num_cpus": 0} if self._device == "cuda" else {"num_cpus": share}
        self._kind = ray.remote(scheduling_strategy="SPREAD", **needs)(_Worker)
        #: By the call in progress: its worker, and its job unless the worker is starting.
        self._calls: dict[Any, tuple[Any, Job | None]] = {}
        self._idle: list[Any] = []
        self._false_starts = 0

    def run(self, jobs: list[Job], progress: Progress | None) -> dict[Job, str]:
        """Returns the failures."""
        waiting = deque(jobs)
        reasons: dict[Job, str | None] = {}
        losses: Counter[Job] = Counter()
        try:
            for _ in range(min(self.size, len(jobs))):
                self._start(self._kind.remote())
            while len(reasons) < len(jobs):
                while waiting and self._idle:
                    self._give(self._idle.pop(), waiting.popleft())
                (call,), _ = ray.wait(list(self._calls))
                worker, job = self._calls.pop(call)
                try:
                    reason = ray.get(call)
                    self._idle.append(worker)
                except ray.exceptions.RayError as error:
                    self._replace(worker, error, started=job is not None)
                    if job is None:
                        continue
                    losses[job] += 1
                    if losses[job] < _TRIES:
                        waiting.appendleft(job)
                        continue
                    reason = f"{_TRIES} workers were lost while they rendered it: {_cause(error)}"
                if job is not None:
                    self._false_starts = 0
                    reasons[job] = reason
                    if progress:
                        progress(len(reasons) / len(jobs))
        finally:
            for worker in [*self._idle, *(worker for worker, _ in self._calls.values())]:
                ray.kill(worker)
        return {job: why for job in jobs if (why := reasons[job]) is not None}

    def _give(self, worker: Any, job: Job) -> None:
        self._calls[worker.render.remote(job)] = worker, job

    def _start(self, worker: Any) -> None:
        """It gets no job until it has answered, since there may be no machine for it."""
        self._calls[worker.start.remote(self._device, Path.cwd())] = worker, None

    def _replace(self, worker: Any, error: Exception, started: bool) -> None:
        ray.kill(worker)
        # Those that went with the same machine must not count against a job.
        while started and self._idle:
            self._start(self._idle.pop())
        self._false_starts += not started
        if started or self._false_starts < _TRIES * self.size:
            self._start(self._kind.remote())
        elif not self._calls and not self._idle:
            raise Error(f"no worker could start: {_cause(error)}") from error
        else:
            warn([f"going on with one worker fewer: {_cause(error)}"])


def _cause(error: Exception) -> str:
    """Without the worker's traceback."""
    return str(error.cause if isinstance(error, ray.exceptions.RayTaskError) else error)


def _check_outputs(jobs: list[Job]) -> None:
    taken = {str(Path(job.scene).resolve()).lower() for job in jobs if isinstance(job.scene, str)}
    for output in itertools.chain.from_iterable(job.outputs for job in jobs):
        # Some file systems take names that differ in letter case for one.
        if (name := str(output.resolve()).lower()) in taken:
            raise ValueError(f"{output} is also another output, or a job's scene")
        taken.add(name)


def _make_folders(outputs: Iterable[Path]) -> None:
    for folder in {output.parent for output in outputs}:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Error(f"cannot create the folder {folder}: {error.strerror}") from error


def render_jobs(
    jobs: Iterable[Job],
    *,
    skip_existing: bool = False,
    device: str = "auto",
    workers: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Renders each job on whichever worker is free. The job of a worker that is lost goes to another.

    Folders are created. Two jobs with one output are refused before anything is written. If some fail, the
    others are rendered, and then `JobsFailed` is raised.

    Args:
        skip_existing: Leave out the jobs whose files are all there.
        device: "cuda", "cpu", or "auto" for GPUs if the cluster has any.
        workers: By default one a GPU, or on the CPU one a machine.
        progress: Called after each job with the share that is done.
    """
    pending = list(jobs)
    if not all(isinstance(job, Job) for job in pending):
        raise TypeError("jobs takes a list of lucida.ray.Job")
    _check_outputs(pending)
    if skip_existing:
        pending = [job for job in pending if not all(f.is_file() and f.stat().st_size for f in job.outputs)]
    pool = _Pool(device, workers)
    _make_folders(output for job in pending for output in job.outputs)
    if errors := pool.run(pending, progress):
        raise JobsFailed(errors)


def render_picture(
    scene: PathLike | Scene,
    output: PathLike | Iterable[PathLike],
    *,
    spp: int,
    parts: int | None = None,
    device: str = "auto",
    workers: int | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> None:
    """Shares the samples of one picture among the workers, and merges and denoises them here.

    The picture is the one that `Renderer.render` makes with the same `options`, but for rounding. Only a
    short denoised one on a GPU has other noise, since a part never skips path guiding.

    Args:
        scene: A `Scene`, or what `Scene.open` takes.
        output: One .png, .jpg, .exr or .pfm file, or several.
        spp: Samples a pixel, in all.
        parts: How many ranges they are cut into; by default one a worker. More lose less with a worker, but
            each repeats the training of the guiding cache.
        device: As for `render_jobs`, and so are `workers` and `progress`.
    """
    outputs = [Path(name) for name in _paths(output, "output")]
    if operator.index(spp) < 1 or (parts is not None and operator.index(parts) < 1):
        raise ValueError("spp and parts are at least 1")
    if unfit := options.keys() & {"samples", "seconds", "layers"}:
        raise ValueError(f"a picture that is merged takes no {min(unfit)}")
    for file in outputs:
        if file.suffix.lower() not in (".png", ".jpg", ".jpeg", ".exr", ".pfm"):
            raise ValueError(f"{file}: a merged picture's name ends in .png, .jpg, .exr or .pfm")
    pool = _Pool(device, workers)
    count = min(parts or pool.size, spp)
    _make_folders(outputs)
    # The workers can reach this folder, and perhaps no other.
    with tempfile.TemporaryDirectory(
        prefix=".lucida-", dir=outputs[0].parent, ignore_cleanup_errors=True
    ) as folder:
        if isinstance(scene, Scene):
            scene.save(project := Path(folder, "scene.lucida"))
            scene = project
        ends = itertools.pairwise(spp * part // count for part in range(count + 1))
        jobs = [Job(scene, Path(folder, f"{a}.exr"), samples=range(a, b), **options) for a, b in ends]
        if errors := pool.run(jobs, progress):
            raise Error(next(iter(errors.values())))
        merge([job.outputs[0] for job in jobs], outputs)
