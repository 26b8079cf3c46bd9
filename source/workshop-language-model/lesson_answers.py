"""Answers as students write them, and what the lesson says about a run. Never handed out."""

RIGHT: dict[str, list[str]] = {}
WRONG: dict[str, list[tuple[str, str]]] = {}


def _answers(name: str, right: list[str], wrong: list[tuple[str, str]]) -> None:
    RIGHT[f"workshop-language-model-{name}"] = right
    WRONG[f"workshop-language-model-{name}"] = wrong


def _edited(code: str, *changes: str) -> str:
    """`changes` holds each old text, followed by its new one."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        if old not in code:
            raise ValueError(f"{old!r} is not in {code}")
        code = code.replace(old, new)
    return code


VOCABULARY = "def build_vocabulary(tokens, size): return "
_answers(
    "vocabulary",
    [
        VOCABULARY + '("<unk>", *sorted(set(tokens), key=tokens.count, reverse=True))[:size]',
        """
        def build_vocabulary(tokens, size):
            words, counts = np.unique(tokens, return_counts=True)
            return np.append("<unk>", words[np.argsort(-counts)][: size - 1])
        """,
    ],
    [
        ("one-too-many", VOCABULARY + '["<unk>", *dict(Counter(tokens).most_common(size))]'),
        ("no-unknown", VOCABULARY + "list(dict(Counter(tokens).most_common(size)))"),
        ("pairs-kept", VOCABULARY + '["<unk>"] + Counter(tokens).most_common(size - 1)'),
        ("not-by-count", VOCABULARY + '["<unk>"] + list(Counter(tokens))[: size - 1]'),
        ("not-by-count", VOCABULARY + '["<unk>"] + sorted(set(tokens))[: size - 1]'),
        ("not-a-list", VOCABULARY + '{"<unk>", *dict(Counter(tokens).most_common(size - 1))}'),
    ],
)

ENCODE = "def encode(tokens, v): return "
_answers(
    "encode",
    [
        ENCODE + "[v.index(t) if t in v else 0 for t in tokens]",
        ENCODE + "(np.array(tokens)[:, None] == np.array(v)).argmax(axis=1)",
        ENCODE + "layers.StringLookup(vocabulary=v[1:])(tokens)",
    ],
    [
        ("unknown-crashes", ENCODE + "[v.index(t) for t in tokens]"),
        ("unknown-dropped", ENCODE + "[v.index(t) for t in tokens if t in v]"),
        ("ids-from-one", ENCODE + "[v.index(t) + 1 if t in v else 0 for t in tokens]"),
        ("no-default", ENCODE + "[dict(zip(v, range(len(v)))).get(t) for t in tokens]"),
    ],
)

PAIRS = """
def count_pairs(ids, size):
    counts = np.zeros((size, size), int)
    np.add.at(counts, (ids[:-1], ids[1:]), 1)
    return counts
"""
_answers(
    "count-pairs",
    [PAIRS, "def count_pairs(ids, n): return np.eye(n)[ids[:-1]].T @ np.eye(n)[ids[1:]]"],
    [
        (
            "counted-once",
            _edited(
                PAIRS, "np.add.at(counts, (ids[:-1], ids[1:]), 1)", "counts[ids[:-1], ids[1:]] += 1"
            ),
        ),
        ("rows-are-next", _edited(PAIRS, "ids[:-1], ids[1:]", "ids[1:], ids[:-1]")),
        ("wraps-round", _edited(PAIRS, "ids[:-1], ids[1:]", "np.roll(ids, 1), ids")),
        ("last-pair-missed", _edited(PAIRS, "ids[:-1], ids[1:]", "ids[:-2], ids[1:-1]")),
        (
            "past-the-end",
            _edited(
                PAIRS,
                "np.add.at(counts, (ids[:-1], ids[1:]), 1)",
                "for i in range(len(ids)): counts[ids[i], ids[i + 1]] += 1",
            ),
        ),
        ("size-from-ids", _edited(PAIRS, "(size, size)", "(max(ids) + 1,) * 2")),
    ],
)

DRAW = "rng.choice(len(p), p=p)"
GENERATE = f"""
def generate(predict, prompt, count, rng):
    ids = prompt[:]
    for _ in range(count):
        p = predict(ids)
        ids += [{DRAW}]
    return ids
"""
_answers(
    "generate",
    [
        _edited(GENERATE, DRAW, "np.searchsorted(np.cumsum(p), rng.random())"),
        _edited(GENERATE, DRAW, "np.argmax(np.log(p) + rng.gumbel(size=len(p)))"),
        _edited(
            GENERATE, f"ids += [{DRAW}]", "ids = np.append(ids, rng.multinomial(1, p).argmax())"
        ),
    ],
    [
        ("always-likeliest", _edited(GENERATE, DRAW, "np.argmax(p)")),
        ("probabilities-ignored", _edited(GENERATE, ", p=p", "")),
        ("rng-unused", _edited(GENERATE, "rng.choice", "np.random.choice")),
        ("draws-a-probability", _edited(GENERATE, DRAW, "rng.choice(p)")),
        ("size-typed-in", _edited(GENERATE, "len(p)", "SIZE")),
        ("never-fed-back", _edited(GENERATE, "predict(ids)", "predict(prompt)")),
        ("last-token-only", _edited(GENERATE, "predict(ids)", "predict(ids[-1])")),
        ("last-token-only", _edited(GENERATE, "predict(ids)", "predict(ids[-1:])")),
        ("prompt-left-out", _edited(GENERATE, "return ids", "return ids[len(prompt):]")),
        ("count-includes-prompt", _edited(GENERATE, "range(count)", "range(count - len(ids))")),
        ("one-token", _edited(GENERATE, "    return", "        return")),
        ("input-changed", _edited(GENERATE, "prompt[:]", "prompt")),
    ],
)

_answers(
    "perplexity-by-hand",
    ["three_tokens = (0.5 * 0.1 * 0.04) ** (-1 / 3)", "three_tokens = '7.94'"],
    [
        ("no-exp", "three_tokens = 2.1"),
        ("no-mean", "three_tokens = 500"),
        ("mean-of-probabilities", "three_tokens = 4.7"),
        ("mean-of-inverses", "three_tokens = 12.3"),
    ],
)

PERPLEXITY = "def perplexity(p): return "
_answers(
    "perplexity",
    [PERPLEXITY + "2 ** -np.mean(np.log2(p))", PERPLEXITY + "np.prod(p ** (-1 / len(p)))"],
    [
        ("no-exp", PERPLEXITY + "-np.log(p).mean()"),
        ("not-inverted", PERPLEXITY + "np.exp(np.log(p).mean())"),
        ("no-mean", PERPLEXITY + "np.exp(-np.log(p).sum())"),
        ("mean-of-probabilities", PERPLEXITY + "np.exp(-np.log(p.mean()))"),
        ("mixed-bases", PERPLEXITY + "2 ** -np.log(p).mean()"),
        ("product-vanishes", PERPLEXITY + "np.prod(p) ** (-1 / len(p))"),
    ],
)

SMOOTH = "def smooth(c, f, s): return "
_answers(
    "smooth",
    [
        SMOOTH + "[(row + s * f) / (sum(row) + s) for row in c]",
        SMOOTH + "softmax(np.log(c + s * f), axis=1)",
    ],
    [
        ("totals-along-columns", SMOOTH + "(c + s * f) / (c + s * f).sum(axis=1)"),
        ("columns-sum-to-one", SMOOTH + "(c + s * f) / (c + s * f).sum(axis=0)"),
        ("old-totals", SMOOTH + "(c + s * f) / c.sum(axis=1, keepdims=True)"),
        ("equal-shares", SMOOTH + "(c + s) / (c + s).sum(axis=1, keepdims=True)"),
        ("input-changed", "def smooth(c, f, s): c += s * f; return c / c.sum(1)[:, None]"),
    ],
)

TEMPERATURE = "def with_temperature(p, t): return "
_answers(
    "temperature",
    [
        TEMPERATURE + "softmax(np.log(p) / t)",
        TEMPERATURE + "softmax(np.log(p + 1e-9) / t)",
        TEMPERATURE + "[x ** (1 / t) / sum(y ** (1 / t) for y in p) for x in p]",
    ],
    [
        ("no-change", TEMPERATURE + "(p ** 1 / t) / (p ** 1 / t).sum()"),
        ("upside-down", TEMPERATURE + "p**t / (p**t).sum()"),
        ("not-normalised", TEMPERATURE + "p ** (1 / t)"),
        ("softmax-of-probabilities", TEMPERATURE + "softmax(p / t)"),
        ("input-changed", "def with_temperature(p, t): p **= 1 / t; return p / p.sum()"),
    ],
)

TOP = "def keep_top(p, k): q = p * (p >= sorted(p)[-k]); return q / q.sum()"
_answers(
    "top-k",
    [
        TOP,
        "def keep_top(p, k): q = p.copy(); q[np.argpartition(p, -k)[:-k]] = 0; return q / sum(q)",
    ],
    [
        ("not-normalised", _edited(TOP, " / q.sum()", "")),
        ("keeps-the-rarest", _edited(TOP, ">= sorted(p)[-k]", "<= sorted(p)[k - 1]")),
        ("one-too-few", _edited(TOP, ">=", ">")),
        ("places-lost", "def keep_top(p, k): q = np.sort(p)[-k:]; return q / q.sum()"),
        ("input-changed", "def keep_top(p, k): p[np.argsort(p)[:-k]] = 0; return p / p.sum()"),
    ],
)

WINDOWS = """
def make_windows(ids, n):
    starts = range(0, len(ids) - n, n)
    return [ids[s : s + n] for s in starts], [ids[s + 1 : s + n + 1] for s in starts]
"""
_answers(
    "windows",
    [
        WINDOWS,
        """
        def make_windows(ids, n):
            places = np.arange((len(ids) - 1) // n * n).reshape(-1, n)
            return [ids[places], ids[places + 1]]
        """,
    ],
    [
        ("not-shifted", _edited(WINDOWS, "s + 1 : s + n + 1", "s : s + n")),
        ("one-target", _edited(WINDOWS, "s + 1 : s + n + 1", "s + n")),
        ("rolled", _edited(WINDOWS, "ids[s + 1 : s + n + 1]", "np.roll(ids[s : s + n], -1)")),
        ("overlapping", _edited(WINDOWS, "- n, n)", "- n)")),
        ("window-missing", _edited(WINDOWS, "- n, n)", "- n - 1, n)")),
        ("last-window-short", _edited(WINDOWS, "- n, n)", "- n + 1, n)")),
        (
            "last-window-short",
            "def make_windows(ids, n): return ids[:-1].reshape(-1, n), ids[1:].reshape(-1, n)",
        ),
    ],
)

NEAREST = """
def nearest(table, token, count):
    scores = table @ table[token] / np.linalg.norm(table, axis=1)
    return list(np.argsort(scores)[::-1][1 : count + 1])
"""
_answers(
    "nearest",
    [
        NEAREST,
        """
        from scipy.spatial.distance import cosine

        def nearest(table, token, count):
            others = set(range(len(table))) - {token}
            return sorted(others, key=lambda other: cosine(table[other], table[token]))[:count]
        """,
    ],
    [
        ("itself-included", _edited(NEAREST, "1 : count + 1", ":count")),
        ("least-alike", _edited(NEAREST, "[::-1][1 : count + 1]", "[:count]")),
        ("reversed", _edited(NEAREST, "[::-1][1 : count + 1]", "[-count - 1 : -1]")),
        ("lengths-ignored", _edited(NEAREST, ", axis=1", "")),
    ],
)

BLOCK = """
def transformer_block(x, heads, hidden):
    width = x.shape[2]
    gathered = layers.MultiHeadAttention(heads, width // heads)(x, x, use_causal_mask=True)
    y = layers.LayerNormalization()(x + gathered)
    worked = layers.Dense(width)(layers.Dense(hidden, "relu")(y))
    return layers.LayerNormalization()(y + worked)
"""
_answers(
    "block",
    [
        _edited(
            BLOCK,
            *(
                "use_causal_mask=True",
                "attention_mask=keras.ops.tri(x.shape[1], dtype='bool')[None]",
            ),
            *("x + gathered", "layers.Add()([layers.Dropout(0.1)(gathered), x])"),
            *('"relu"', '"gelu"'),
        ),
        """
        class Block(layers.Layer):  # It normalises before each branch, as GPT-2 does.
            def __init__(self, width, heads, hidden):
                super().__init__()
                self.first, self.second = layers.LayerNormalization(), layers.LayerNormalization()
                self.attend = layers.MultiHeadAttention(heads, width // heads, use_bias=False)
                self.up, self.down = layers.Dense(hidden, "relu"), layers.Dense(width)

            def call(self, x):
                x = x + self.attend(self.first(x), self.first(x), use_causal_mask=True)
                return x + self.down(self.up(self.second(x)))

        def transformer_block(x, heads, hidden):
            return Block(x.shape[-1], heads, hidden)(x)
        """,
    ],
    [
        ("sees-the-future", _edited(BLOCK, ", use_causal_mask=True", "")),
        ("sees-the-future", _edited(BLOCK, "Normalization()", "Normalization(axis=1)")),
        (
            "mask-in-constructor",
            _edited(BLOCK, ")(x, x, use_causal_mask=True)", ", use_causal_mask=True)(x, x)"),
        ),
        ("one-sequence", _edited(BLOCK, "(x, x,", "(x,")),
        ("no-attention", _edited(BLOCK, "x + gathered", "x")),
        ("head-sizes", _edited(BLOCK, "width // heads", "width")),
        ("size-not-whole", _edited(BLOCK, "width // heads", "width / heads")),
        ("widths-differ", _edited(BLOCK, "Dense(width)", "Dense(64)")),
        ("no-dense-network", _edited(BLOCK, "y + worked", "y")),
        ("no-activation", _edited(BLOCK, ', "relu"', "")),
        ("relu-on-output", _edited(BLOCK, "Dense(width)", 'Dense(width, "relu")')),
        ("no-skip", _edited(BLOCK, "x + gathered", "gathered")),
        ("no-skip", _edited(BLOCK, "y + worked", "worked")),
        ("not-normalised", _edited(BLOCK, "y + worked", "x + worked")),
        ("not-normalised", _edited(BLOCK, "y = layers.LayerNormalization()", "y = ")),
        ("not-normalised", _edited(BLOCK, "return layers.LayerNormalization()", "return ")),
        ("not-a-tensor", _edited(BLOCK, "return ", "")),
    ],
)

POSITIONS = 'PositionEmbedding(context, "zeros")(x)'
MODEL = f"""
def build_model(size, context, width, block):
    ids, start = keras.Input((context,)), keras.initializers.RandomNormal(0, 0.1)
    table = layers.ReversibleEmbedding(size, width, embeddings_initializer=start)
    x = table(ids)
    x = block(x + {POSITIONS})
    return keras.Model(ids, table(x, reverse=True))
"""
_answers(
    "model",
    [
        _edited(MODEL, "(context,)", "(None,)"),
        """
        def build_model(size, context, width, block):
            inside = keras.Input((context, width))

            class Writer(keras.Model):
                def __init__(self):
                    super().__init__()
                    start = keras.initializers.RandomUniform(-0.17, 0.17)
                    self.words = layers.Embedding(size, width, start)
                    self.places = layers.Embedding(context, width, "zeros")
                    self.block = keras.Model(inside, block(inside * 1))

                def call(self, ids):
                    x = self.block(self.words(ids) + self.places(keras.ops.arange(context)))
                    return x @ keras.ops.transpose(self.words.embeddings)

            return Writer()
        """,
    ],
    [
        ("not-tied", _edited(MODEL, "table(x, reverse=True)", "layers.Dense(size)(x)")),
        (
            "softmax-applied",
            _edited(MODEL, "table(x, reverse=True)", "layers.Softmax()(table(x, reverse=True))"),
        ),
        ("wrong-shape", _edited(MODEL, "table(x, reverse=True)", "x")),
        ("plain-embedding", _edited(MODEL, "Reversible", "")),
        ("no-positions", _edited(MODEL, f" + {POSITIONS}", "")),
        ("tokens-lost", _edited(MODEL, "x + ", "")),
        (
            "positions-not-learned",
            _edited(MODEL, POSITIONS, "layers.Embedding(context, width)(np.arange(context))"),
        ),
        ("starting-values", _edited(MODEL, ', "zeros"', "")),
        ("starting-values", _edited(MODEL, ", embeddings_initializer=start", "")),
        ("block-unused", _edited(MODEL, "= block", "= ")),
        ("block-bypassed", _edited(MODEL, "block(x + ", "(block(x) + ")),
        ("block-arguments", _edited(MODEL, POSITIONS, f"{POSITIONS}, 4, 256")),
    ],
)

LOSS = "keras.losses.SparseCategoricalCrossentropy(from_logits=True)"
COMPILE = f"""
def compile_model(model, steps):
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, steps, warmup_target=0.01, warmup_steps=steps / 20
    )
    model.compile(keras.optimizers.AdamW(rate, weight_decay=0.1), {LOSS})
    return model
"""
_answers(
    "compile",
    [
        COMPILE,
        """
        from keras import ops

        def compile_model(model, steps):
            class Rate(keras.optimizers.schedules.LearningRateSchedule):
                def __call__(self, step):
                    done = ops.cast(step, "float32") / steps
                    return 0.01 * ops.minimum(20 * done, ops.cos((done - 0.05) / 1.9 * np.pi) ** 2)

            def loss(y, logits):
                return ops.sparse_categorical_crossentropy(y, logits, from_logits=True)

            model.compile(loss=loss, optimizer=keras.optimizers.Adam(Rate(), weight_decay=0.1))
        """,
    ],
    [
        ("logits-as-probabilities", _edited(COMPILE, LOSS, '"sparse_categorical_crossentropy"')),
        ("wrong-loss", _edited(COMPILE, "Sparse", "")),
        ("constant-rate", _edited(COMPILE, "AdamW(rate", "AdamW(0.01")),
        ("no-warm-up", _edited(COMPILE, "0.0, steps", "0.01, steps")),
        ("wrong-peak", _edited(COMPILE, "target=0.01", "target=0.5")),
        ("wrong-length", _edited(COMPILE, "0.0, steps", "0.0, steps // 20")),
        ("whole-number-rate", _edited(COMPILE, "0.0, steps", "0, steps")),
        ("no-weight-decay", _edited(COMPILE, ", weight_decay=0.1", "")),
        ("not-compiled", "def compile_model(model, steps): pass"),
    ],
)

LETTERS = "too_good, smaller_vocabulary, top_k_score = "
_answers(
    "judgement",
    [LETTERS + '"cbd"', LETTERS + '"C", "(b)", "d."'],
    [
        ("blames-overfitting", LETTERS + '"abd"'),
        ("compares-across-vocabularies", LETTERS + '"cad"'),
        ("nicer-is-lower", LETTERS + '"cba"'),
    ],
)

TEST = "np.exp(surprises[{!r}].mean())".format
KNOWN = "[np.exp(each[y_test > 0].mean()) for each in surprises.values()]"
ATTENTION = "__import__('model_reader').reader(model, CONTEXT)(codebook.prompt('she could not'))[1]"
AFTER = "predictor(model)(codebook.prompt({!r}))[vocabulary.index({!r})]".format
CLAIMS = {
    "1,500 tokens make up 91% of the text": "round(np.mean(train_ids > 0), 2) == 0.91",
    "the opening has two holes": "opening.count(0) == 2",
    "'she am' never occurs": "counts[tuple(codebook.prompt('she am'))] == 0",
    "word counts score about 200": "180 < perplexity(word_shares[true_next]) < 220",
    "a strength of 100 is best, at 72": "min(by_strength, key=by_strength.get) == 100"
    " and round(by_strength[100]) == 72",
    "top-1 goes round in a circle": "len(set(write(steered(raw_bigrams, 1, 1)).split())) < 15",
    "the small network is within a few points of the table": "abs(small_score - 72) < 5"
    " and small.count_params() < 100_000",
    "it finds the five kinds of word": "all(np.mean([[np.corrcoef(embeddings["
    "codebook.prompt(f'{a} {b}')])[0, 1] for a in kind.split() if a != b] for b in kind.split()])"
    " > 0.5 for kind in word_figures.KINDS.values())",
    "untrained, it scores one to two times blind guessing": "1500 < untrained_score < 3000",
    "it ends at about 53 or 54": "52.5 < np.exp(history.history['val_loss'][-1]) < 55.5",
    "the baselines score 171 and 66": f"(round({TEST('word counts')}), "
    f"round({TEST('bigram table')})) == (171, 66)",
    "the transformer scores about 51, and under 53": f"49.5 < {TEST('transformer')} < 52.5",
    "the test is easier than the validation text": f"{TEST('transformer')}"
    " < np.exp(history.history['val_loss'][-1])",
    "one token in eight is unknown": "round(1 / np.mean(y_test == 0)) == 8",
    "on known tokens all look worse, in the same order": f"np.all(np.diff({KNOWN}) < 0) and "
    "all(each[y_test > 0].mean() > each.mean() for each in surprises.values())",
    "with one token it is level with the table": "abs(by_place['transformer'][0]"
    " / by_place['bigram table'][0] - 1) < 0.08",
    "from two on it is well ahead": "max((by_place['transformer']"
    " / by_place['bigram table'])[1:]) < 0.9",
    "most of the gain comes from the nearest few": "(lambda gain: gain[2] > gain[8:].mean() / 2)"
    "(np.log(by_place['bigram table'] / by_place['transformer']))",
    "'could' gets more attention than 'she'": f"np.diff({ATTENTION}.mean(axis=1))[0] > 0",
    "it tells 'could not' from 'was not'": f"{AFTER('she could not', 'help')}"
    f" > 5 * {AFTER('she was not', 'help')}",
}
