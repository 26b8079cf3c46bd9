"""Part 1: tokens, targets, padding and greedy decoding."""


def encode(result, lookup="vocabulary.index(w) if w in vocabulary else 3"):
    return f"""
    def encode_caption(caption, vocabulary, length):
        ids = [{lookup} for w in caption.split()]
        row = {result}
        return row + [0] * (length - len(row))
    """


def scores(loss, accuracy="hits[real].mean()"):
    return f"""
    def caption_loss(targets, probabilities):
        real = targets != 0
        losses = -np.log((probabilities * np.eye(probabilities.shape[-1])[targets]).sum(-1))
        return {loss}
    def caption_accuracy(targets, probabilities):
        real, hits = targets != 0, probabilities.argmax(-1) == targets
        return {accuracy}
    """


def greedy(
    read="t", write="ids[:, t + 1] = best", keep="row[: (row + [2]).index(2)]", steps="length - 1"
):
    return f"""
    def greedy_decode(decoder, features, vocabulary, length):
        ids = np.zeros((len(features), length), int)
        ids[:, 0] = 1
        said = []
        for t in range({steps}):
            best = decoder.predict([features, ids], verbose=0)[:, {read}].argmax(-1)
            said.append(best)
            {write}
        return [" ".join(vocabulary[i] for i in {keep}) for row in np.array(said).T.tolist()]
    """


RIGHT = {
    "encode-a-caption": [
        encode("[1] + ids + [2]"),
        """
        def encode_caption(text, words, n):
            lookup = {word: i for i, word in enumerate(words)}
            row = np.zeros(n, dtype=int)
            for i, word in enumerate(f"<start> {text} <end>".split()):
                row[i] = lookup.get(word, lookup["<unknown>"])
            return row
        """,
    ],
    "shift-the-targets": [
        "def shift(tokens):\n    return [[r[:-1] for r in tokens], [r[1:] for r in tokens]]",
        "shift = lambda t: (t[..., :-1], np.roll(t, -1, axis=1)[..., :-1])",
    ],
    "padding-by-hand": [
        "padded_accuracy = 11 / 16\nembedding_rows = 57 + 1",
        "padded_accuracy = '68.75%'\nembedding_rows = 58.0",
    ],
    "scores-without-padding": [
        scores("(losses * real).sum() / real.sum()", "np.average(hits, weights=real)"),
        """
        def caption_loss(y, p):
            return keras.losses.SparseCategoricalCrossentropy(ignore_class=0)(y, p)
        def caption_accuracy(y, p):
            pairs = [(t, row) for t, row in zip(y.ravel(), p.reshape(y.size, -1)) if t]
            return sum(row[t] == max(row) for t, row in pairs) / len(pairs)
        """,
    ],
    "greedy-decoding": [
        greedy(),
        """
        def greedy_decode(model, features, words, length):
            captions = []
            for one in features:
                ids = [START]
                while len(ids) <= length:
                    scores = model((one[None], np.array([ids])), training=False)
                    best = scores.numpy()[0, -1].argmax()
                    if best == END:
                        break
                    ids.append(best)
                captions.append(" ".join(words[i] for i in ids[1:]))
            return np.array(captions)
        """,
    ],
}

WRONG = {
    "encode-a-caption": [
        ("no-markers", encode("ids")),
        ("no-end-token", encode("[1] + ids")),
        ("wrong-length", encode("[1] + ids + [2] + [0] * (LENGTH - len(ids) - 2)")),
        ("end-after-padding", encode("[1] + ids + [0] * (length - len(ids) - 2) + [2]")),
        ("lookup-fails", encode("[1] + ids + [2]", "vocabulary.index(w)")),
        (
            "unknown-word-as-padding",
            encode("[1] + ids + [2]", "vocabulary.index(w) if w in vocabulary else 0"),
        ),
    ],
    "shift-the-targets": [
        ("sees-its-target", "def shift(tokens):\n    return tokens[:, 1:], tokens[:, 1:]"),
        ("swapped", "def shift(tokens):\n    return tokens[:, 1:], tokens[:, :-1]"),
        ("shifted-rows", "def shift(tokens):\n    return tokens[:-1], tokens[1:]"),
        ("not-a-pair", "def shift(tokens):\n    return tokens[:, 1:]"),
    ],
    "padding-by-hand": [
        ("end-counted-as-padding", "padded_accuracy = 0.75\nembedding_rows = 58"),
        ("start-counted-as-target", "padded_accuracy = 0.625\nembedding_rows = 58"),
        ("padding-left-out", "padded_accuracy = 0\nembedding_rows = 58"),
        ("largest-id-as-size", "padded_accuracy = 0.688\nembedding_rows = 57"),
    ],
    "scores-without-padding": [
        ("padding-scored", scores("losses.mean()")),
        ("padding-scored", scores("losses[real].mean()", "hits.mean()")),
        ("padding-in-the-total", scores("losses[real].mean()", "hits.sum() / real.sum()")),
        ("divided-by-all-positions", scores("(losses * real).mean()")),
        ("end-token-left-out", scores("losses[targets > 2].mean()")),
        ("averaged-by-caption", scores("((losses * real).sum(1) / real.sum(1)).mean()")),
    ],
    "greedy-decoding": [
        ("markers-kept", greedy(keep="row")),
        ("runs-past-the-end", greedy(keep="row if i > 2")),
        ("wrong-position", greedy(read="-1")),
        ("not-fed-back", greedy(write="pass")),
        ("past-the-last-position", greedy(steps="length")),
    ],
}
