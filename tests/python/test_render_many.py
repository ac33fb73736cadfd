"""Several pictures of a sequence at a time, against one after another."""

import itertools

import lucida
import numpy as np
import pytest
from shapes import wall


def sliding(count=None):
    scene, square = wall()
    for step in itertools.islice(itertools.count(), count):
        square.position = (0.1 * step, 0, 0)
        yield scene


@pytest.mark.parametrize("at_once", [None, 1, 3, 9])
def test_frames_come_in_order_and_are_those_of_render(renderer, at_once):
    options = {"size": (24, 16), "spp": 4, "seed": 3, "layers": ["depth", "flow"]}
    with lucida.Renderer(renderer.device) as alone:
        expected = [alone.render(scene, **options) for scene in sliding(7)]
    frames = list(renderer.render_many(sliding(7), at_once=at_once, **options))

    assert [frame.scene.children[0].position[0] for frame in frames] == pytest.approx(np.arange(7) / 10)
    for frame, wanted in zip(frames, expected, strict=True):
        for name in ("color", "depth", "flow"):
            np.testing.assert_allclose(frame[name], wanted[name], atol=1e-3)
    # A tenth of a unit, 4 units away, with 8 pixels to 20 degrees.
    assert frames[5].flow[8, 12][0] == pytest.approx(-0.1 / 4 * 8 / np.tan(np.radians(20)), rel=1e-3)


def test_it_reads_only_a_little_ahead_and_stops_when_it_is_dropped(renderer):
    taken = []

    def scenes():
        for scene in sliding():
            scene.params["render.spp"] = 1_000_000 if taken else 1
            taken.append(scene)
            yield scene

    frames = renderer.render_many(scenes(), at_once=2)
    assert next(frames).spp == 1
    assert len(taken) == 3
    frames.close()
    # Each of the endless pictures holds a renderer until it stops.
    assert [frame.spp for frame in renderer.render_many(sliding(2), spp=2, at_once=2)] == [2, 2]


def failing():
    yield from sliding(2)
    raise KeyError("no more")


def with_missing_environment():
    for step, scene in enumerate(sliding(5)):
        scene.params["env.source"] = "missing.hdr" if step == 2 else "1,1,1"
        yield scene


@pytest.mark.parametrize(
    ("scenes", "error"),
    [
        (failing, KeyError),
        (lambda: itertools.chain(sliding(2), ["a text"]), TypeError),
        (with_missing_environment, lucida.Error),
    ],
)
def test_an_error_comes_after_the_frames_before_it(renderer, scenes, error):
    frames = renderer.render_many(scenes(), spp=1, at_once=3)
    assert [next(frames).spp, next(frames).spp] == [1, 1]
    with pytest.raises(error):
        next(frames)
    assert list(frames) == []


def test_wrong_arguments_are_refused_at_once(cpu):
    with pytest.raises(ValueError, match="at_once"):
        cpu.render_many([], at_once=0)
    with pytest.raises(TypeError):
        cpu.render_many(wall()[0])
    assert list(cpu.render_many([])) == []


def test_the_interpreter_ends_with_pictures_under_way(script):
    printed = script("""
        def scenes():
            scene = lucida.Scene.open("builtin:cornell")
            for spp in (1, 1_000_000, 1_000_000):
                scene.params["render.spp"] = spp
                yield scene

        frames = lucida.Renderer().render_many(scenes(), (64, 64), at_once=2)
        print(next(frames).spp)
    """)
    assert printed == "1"
