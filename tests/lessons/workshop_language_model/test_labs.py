"""The next-word lab's sentence, against figures worked out afresh."""

import importlib
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import softmax

from course.catalogue import lesson_in
from course.errors import CourseError
from course.labs.kit.panel import Panel
from tests.lessons.sentences import across_settings, assert_says
from tests.notebooks import SOURCE

FOLDER = SOURCE / "workshop-language-model"
CONTEXT = 5


@pytest.fixture(scope="module")
def module():
    return importlib.import_module(lesson_in(FOLDER).labs["next-word"].partition(":")[0])


@pytest.fixture(scope="module")
def lab(module):
    return module.NextWord()


@pytest.fixture(scope="module")
def model():
    import keras

    keras.utils.set_random_seed(0)
    ids = keras.Input((CONTEXT,), dtype="int32")
    x = keras.layers.Embedding(1500, 6, "random_normal", name="table")(ids) * 30
    x = keras.layers.MultiHeadAttention(3, 2, name="attention")(x, x, use_causal_mask=True)
    return keras.Model(ids, keras.layers.Dense(1500)(x) * 30)


def says(lab, prompt, **settings):
    return lab.describe(lab.simulate(prompt, 1.0, "all", **settings))


def test_the_tables_probabilities_are_the_novels_counts(module, lab):
    tokens = module.austen.read(FOLDER / "austen.zip")[0]
    known = dict(Counter(tokens).most_common(1499))
    pairs = Counter(pairwise(each if each in known else "<unk>" for each in tokens))
    typed = [{"prompt": "I am", "temperature": t, "top_k": k} for t, k in ((0.5, 3), (1.7, 40))]
    for settings, _, sentence in across_settings(lab, 4, *typed):
        last = (settings["prompt"].split() or ["."])[-1]
        after = Counter({second: n for (first, second), n in pairs.items() if first == last})
        kept = after.most_common(None if settings["top_k"] == "all" else settings["top_k"])
        weights = {word: n ** (1 / settings["temperature"]) for word, n in kept}
        for word, _ in kept[:3]:
            assert_says(
                sentence, f"`{module._label(word)}` #%", 100 * weights[word] / sum(weights.values())
            )


def test_the_table_reads_only_the_last_token_as_the_prediction_says(lab):
    assert says(lab, "She could not") == says(lab, "why not")


@pytest.mark.parametrize("prompt", ["", "   ", "1813", "你好 🙂"])
def test_a_prompt_with_no_words_starts_a_sentence(lab, prompt):
    assert says(lab, prompt).startswith(says(lab, "."))
    assert "no English words" in says(lab, prompt)


def test_unknown_words_are_named_and_typed_forms_stay_whole(lab):
    assert "Read as `<unk>`: `robot`, `cafe`." in says(lab, "the ROBOT café robot")
    assert says(lab, "I don’t") == says(lab, "i don't")
    assert "and 2 more." in says(lab, "qa qb qc qd qe")


def test_typed_text_stays_text(lab):
    panel = Panel(lab, {})
    panel.controls["prompt"].value = "<script>`x`</script> $\\frac{$ " + "z" * 5000
    assert not panel.error
    assert "<script" not in panel.view.value and "<unk>" not in panel.view.value
    assert len(panel.alt) < 500


def test_a_models_prediction_and_attention_are_for_the_last_token(module, model):
    panel = Panel(module.NextWord(model), {})
    lab, table = panel.lab, model.get_layer("table").get_weights()[0]
    Wq, _, Wk, *_ = model.get_layer("attention").get_weights()
    for prompt in ("she could not", "", "it is a truth that a single man must be"):
        panel.controls["prompt"].value = prompt
        assert not panel.error
        ids = lab.codebook.prompt(prompt)[-CONTEXT:]
        x = 30 * table[ids]
        attention = softmax(np.einsum("d,dhk,te,ehk->th", x[-1], Wq, x, Wk) / 2**0.5, axis=0)
        run = lab.simulate(prompt, 1.0, "all", "transformer")
        np.testing.assert_allclose(run.attention, attention, atol=1e-4)
        shares = attention.mean(axis=1)
        most = lab.codebook.vocabulary[ids[shares.argmax()]]
        assert_says(panel.alt, f"`{most}` gets the most attention, #%", 100 * shares.max())
        window = np.array([[*ids, *[7] * CONTEXT][:CONTEXT]])
        p = softmax(np.asarray(model(window), float)[0, len(ids) - 1])
        assert_says(
            panel.alt, f"`{module._label(lab.codebook.vocabulary[p.argmax()])}` #%", 100 * p.max()
        )
    assert "Only the last 5 tokens" in panel.alt
    panel.controls["model"].value = "bigram table"
    assert "reads only the last token, `be`" in panel.alt


def test_a_model_with_no_attention_still_predicts_and_anything_else_is_refused(module):
    import keras

    class Table(keras.Model):
        def __init__(self):
            super().__init__()
            self.rows = keras.layers.Embedding(50, 50)

        def call(self, ids):
            return self.rows(ids)

    panel = Panel(module.NextWord(Table()), {})
    assert not panel.error and "attention cannot be shown" in panel.alt
    with pytest.raises(CourseError, match="build_model"):
        module.NextWord("model")
