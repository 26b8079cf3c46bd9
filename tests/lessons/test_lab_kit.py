"""The short cuts that make labs quick change nothing that a student sees."""

from types import SimpleNamespace

import keras
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from course.data.scenes import scenes
from course.labs.kit import busy_sign, log_slider, menu
from course.labs.kit.attention import with_attention
from course.labs.kit.lettering import is_plain_text, write
from course.labs.kit.panel import Panel
from course.lessons.final_project.labs.captions import CaptionsLab, Reading


@pytest.mark.parametrize("words", ["Egypt 12%", "Two lines of\nlong type"])
@pytest.mark.parametrize("across", ["left", "center", "right"])
@pytest.mark.parametrize("down", ["center", "baseline"])
def test_text_is_written_where_matplotlib_would_put_it(words, across, down):
    figure = Figure(figsize=(3, 1), dpi=100)
    text = figure.text(0.5, 0.5, words, ha=across, va=down, size=12, clip_on=False)
    agg = FigureCanvasAgg(figure)
    agg.draw()
    usual, quick = Image.fromarray(np.asarray(agg.buffer_rgba())), Image.new("L", (300, 100), 255)
    assert is_plain_text(text)
    write(text, quick, 100)
    expected = ImageOps.invert(usual.convert("L")).getbbox()
    assert ImageOps.invert(quick).getbbox() == pytest.approx(expected, abs=3)


@pytest.mark.parametrize(
    "look", [{"rotation": 90}, {"bbox": {"color": "w"}}, {"text": "$x^2$"}, {"alpha": 0.5}]
)
def test_other_text_is_left_to_matplotlib(look):
    text = Figure().text(0, 0, "x", clip_on=False)
    text.set(**look)
    assert not is_plain_text(text)


def test_only_a_labs_own_controls_skip_the_busy_sign(monkeypatch):
    sent, request = [], {}
    kernel = SimpleNamespace(
        _publish_status=lambda status, channel: sent.append(status),
        get_parent=lambda channel: {"content": request},
    )
    monkeypatch.setattr(busy_sign, "get_ipython", lambda: SimpleNamespace(kernel=kernel))
    monkeypatch.setattr(busy_sign, "_controls", set())
    rate, shape, other = log_slider("Rate", 0.1, 1, 0.5), menu("A", "ab", "a"), menu("B", "ab", "a")
    busy_sign.skip_busy_sign([rate])
    busy_sign.skip_busy_sign([shape])
    for sender, expected in ((rate.handle, []), (shape, []), (other, ["busy"]), (None, ["busy"])):
        request = {"comm_id": sender.model_id} if sender else {"code": "1 + 1"}
        sent.clear()
        for status in ("busy", "idle"):
            kernel._publish_status(status, "shell")
        assert sent == [*expected, "idle"]


class ThroughNumPy(keras.layers.Layer):
    def call(self, x):
        return keras.ops.convert_to_tensor(x.numpy())

    def compute_output_shape(self, shape):
        return shape


@pytest.mark.parametrize("last", [keras.layers.Identity, ThroughNumPy])
def test_a_model_is_read_with_its_present_weights_even_if_it_cannot_be_traced(last):
    x, dense, attention = keras.Input((3, 2)), keras.layers.Dense(2), keras.layers.Attention()
    model = keras.Model(x, last()(attention([dense(x), x])))
    run, rng = with_attention(model, [attention]), np.random.default_rng(0)
    for _ in range(2):
        dense.kernel.assign(rng.normal(size=(2, 2)))
        inputs = rng.normal(size=(1, 3, 2)).astype("float32")
        expected = attention([dense(inputs), inputs], return_attention_scores=True)
        for got, right in zip(run(inputs), expected, strict=True):
            np.testing.assert_allclose(got, right, atol=1e-5)
    with pytest.raises(ValueError, match="shape"):
        run(np.zeros((1, 3, 7), "float32"))


def test_looking_ahead_shows_nothing_and_leaves_a_fault_for_the_move_that_meets_it():
    lab, read = CaptionsLab(scenes(3)), []

    def read_all_but_blanks(image):
        if not np.ptp(image, axis=(0, 1)).any():
            raise ValueError("a blank")
        read.append(image.tobytes())
        return Reading([])

    lab.captioner = SimpleNamespace(read=read_all_but_blanks, length=3)
    panel = Panel(lab, {})
    panel.wait()
    assert len(read) == 1, "the cells after the lab's must have the model to themselves"
    panel.controls["word"].value = 1
    shown = panel.view.value
    panel.wait()
    assert lab.pictures.images[1].tobytes() in read and panel.view.value == shown
    panel.controls["picture"].value = 2
    panel.wait()
    assert len(read) == len(set(read)) and not panel.error
    panel.controls["change"].value = "blank"
    assert "a blank" in panel.error
