"""Answers about stacks of layers."""

from tests.lessons.writing import function, variables

anatomy = variables("input_layer", "output_layer", "training_changes")
merge = function("merge_layers(W1, b1, W2, b2)")
depth = variables("hundred_layers", "narrow_middle", "relu_is_not_linear")
counts = variables("parameters_small", "parameters_deeper")
count = function("count_parameters(sizes)")
forward = function("forward(X, layers)")
read = function("read_digits(images, layers)")

UNSOLVED = "\ndef relu(z): raise NotImplementedError\ndef dense(X, W, b): raise NotImplementedError"
ROWS = "X = images.reshape(-1, 784) / 255\n"

RIGHT = {
    "network-anatomy": [anatomy("D", "B", "C"), anatomy("d)", " b ", ["c"])],
    "merge-linear-layers": [
        merge("return [np.dot(W1, W2), W2.T @ b1 + b2]"),
        merge("return dense(W1, W2, 0 * b2), dense(b1[None, :], W2, b2)"),
    ],
    "depth-without-activations": [depth("B", "D", "A"), depth("b.", "option d", "(a)")],
    "dense-parameters-by-hand": [
        counts(497.0, "625"),
        "parameters_small = 30 * 16 + 17\nparameters_deeper = np.sum([480, 136, 9])",
    ],
    "count-dense-parameters": [
        count("return np.dot(np.add(sizes[:-1], 1), sizes[1:])"),
        count("""
            total = 0
            while len(sizes) > 1:
                total += (sizes.pop(0) + 1) * sizes[0]
            return total
        """),
    ],
    "forward-pass": [
        forward("""
            for W, b in layers:
                Z = X @ W + b
                X = np.maximum(Z, 0)
            return Z
        """),
        forward("""
            Z = dense(X, *layers[0])
            return forward(relu(Z), layers[1:]) if layers[1:] else Z
        """),
        forward("""
            layers = list(layers)
            last = layers.pop()
            for layer in layers:
                X = relu(dense(X, *layer))
            return dense(X, *last)
        """),
        forward("""
            for i, (W, b) in enumerate(layers):
                X = dense(relu(X) if i else X, W, b)
            return X
        """)
        + UNSOLVED,
    ],
    "read-digits": [
        read("return [np.argmax(forward(im.reshape(1, 784) / 255, layers)) for im in images]"),
        read("return [forward(im.flatten() / 255.0, layers).argmax() for im in images]"),
        read(ROWS + "return np.argmax(forward(X.astype('float32'), layers), -1, keepdims=True)"),
        read(ROWS + "return forward(X, layers).argmax(1)") + UNSOLVED,
    ],
}

WRONG = {
    "network-anatomy": [
        ("input-has-weights", anatomy("a", "b", "c")),
        ("sigmoid-for-quantity", anatomy("d", "a", "c")),
        ("output-per-feature", anatomy("d", "c", "c")),
        ("biases-not-learned", anatomy("d", "b", "a")),
    ],
    "merge-linear-layers": [
        ("column-layout", merge("return W2 @ W1, W2 @ b1 + b2")),
        ("column-layout", merge("return W1 @ W2, W2 @ b1 + b2")),
        ("biases-added", merge("return W1 @ W2, b1 + b2")),
        ("elementwise-product", merge("return W1 * W2, b1 @ W2 + b2")),
        ("second-bias-lost", merge("return W1 @ W2, b1 @ W2")),
        ("pair-swapped", merge("return b1 @ W2 + b2, W1 @ W2")),
    ],
    "depth-without-activations": [
        ("more-parameters-more-power", depth("a", "d", "a")),
        ("blames-training", depth("d", "d", "a")),
        ("exactly-as-expressive", depth("b", "a", "a")),
        ("relu-is-linear", depth("b", "d", "d")),
    ],
    "dense-parameters-by-hand": [
        ("no-biases-or-first-layer-only", counts(480, 600)),
        ("no-biases", counts(497, 600)),
        ("one-bias-per-layer", counts(482, 603)),
        ("one-weight-per-input", counts(29 + 16, 625)),
        ("output-bias-left-out", counts(496, 624)),
        ("counts-units", counts(29 + 17, 625)),
        ("biases-on-inputs", counts(526, 654)),
    ],
    "count-dense-parameters": [
        ("no-biases", count("return sum(a * b for a, b in zip(sizes, sizes[1:]))")),
        ("one-bias-per-layer", count("return sum(a * b + 1 for a, b in zip(sizes, sizes[1:]))")),
        ("bias-per-input", count("return sum(a * b + a for a, b in zip(sizes, sizes[1:]))")),
        ("first-layer-only", count("for a, b in zip(sizes, sizes[1:]):\n    return a * b + b")),
        (
            "past-the-last-size",
            count("return sum((sizes[i] + 1) * sizes[i + 1] for i in range(len(sizes)))"),
        ),
        ("wraps-round", count("return sum((sizes[i - 1] + 1) * n for i, n in enumerate(sizes))")),
        ("wrong-value", count("return 54")),
    ],
    "forward-pass": [
        ("relu-on-output", forward("for W, b in layers:\n    X = relu(X @ W + b)\nreturn X")),
        ("no-activation", forward("for W, b in layers:\n    X = dense(X, W, b)\nreturn X")),
        ("pair-not-unpacked", forward("for layer in layers:\n    X = dense(X, layer)\nreturn X")),
        (
            "arrays-compared-or-starred",
            forward("""
                for layer in layers:
                    X = dense(X, *layer)
                    if layer != layers[-1]:
                        X = relu(X)
                return X
            """),
        ),
        (
            "layers-used-up",
            forward("""
                Z = dense(X, *layers.pop(0))
                return forward(relu(Z), layers) if layers else Z
            """),
        ),
        ("stops-early", forward("for W, b in layers:\n    return relu(dense(X, W, b))")),
        ("relu-on-input", forward("for W, b in layers:\n    X = relu(X) @ W + b\nreturn X")),
        ("layers-do-not-chain", forward("for W, b in layers:\n    Z = dense(X, W, b)\nreturn Z")),
        (
            "bias-after-activation",
            forward("""
                for W, b in layers[:-1]:
                    X = relu(X @ W) + b
                return dense(X, *layers[-1])
            """),
        ),
        (
            "fixed-depth",
            forward("(W1, b1), (W2, b2) = layers\nreturn relu(X @ W1 + b1) @ W2 + b2"),
        ),
    ],
    "read-digits": [
        ("pixels-not-scaled", read("return forward(images.reshape(-1, 784), layers).argmax(1)")),
        ("images-not-flattened", read("return forward(images / 255, layers).argmax(1)")),
        ("fixed-image-count", read("return forward(images.reshape(1, 784) / 255, layers)")),
        ("in-place-division", read("images /= 255\nreturn forward(images, layers).argmax(1)")),
        (
            "floor-division",
            read("return forward(images.reshape(-1, 784) // 255, layers).argmax(1)"),
        ),
        (
            "scaled-by-darkest-pixel",
            read("return forward(images.reshape(-1, 784) / images.max(), layers).argmax(1)"),
        ),
        (
            "scaled-by-darkest-pixel",
            read("return [forward(im.ravel() / im.max(), layers).argmax() for im in images]"),
        ),
        ("wrong-axis", read(ROWS + "return forward(X, layers).argmax(axis=0)")),
        ("max-for-argmax", read(ROWS + "return forward(X, layers).max(axis=1)")),
        ("no-axis", read(ROWS + "return np.argmax(forward(X, layers))")),
        (
            "ignores-layers",
            "from course.data.digit_reader import digit_reader\n"
            + read(ROWS + "return forward(X, digit_reader()).argmax(1)"),
        ),
    ],
}
