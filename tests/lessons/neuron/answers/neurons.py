"""Answers about one neuron and one layer."""

from tests.lessons.writing import function, variables

totals = function("row_totals(X)")
weighted = function("pre_activation(X, w, b)")
switches = variables("w_both", "b_both")
origins = variables("in_1986", "why_the_boom")
relu = function("relu(z)")
sigmoid = function("sigmoid(z)")
by_hand = variables("neuron_z", "neuron_relu", "neuron_sigmoid")
dense = function("dense(X, W, b)")
shapes = variables("rows_W", "rows_Z", "columns_W", "columns_b")
convert = function("to_row_layout(W, b)")

RIGHT = {
    "row-totals": [
        totals("return [sum(row) for row in X]"),
        totals("return np.sum(X, axis=-1, keepdims=True)"),
    ],
    "neuron-pre-activation": [
        weighted("return row_totals(X * w) + b"),
        weighted("return [np.dot(w, x) + b for x in X]"),
        weighted("X *= w\nreturn (X.sum(1) + b).astype('float32').reshape(-1, 1)"),
    ],
    "neuron-for-both-switches": [
        switches((1, 1), -1),
        switches([0.1, 0.3], -0.3),
        "w_both = np.array([[20], [30]])\nb_both = np.array([-40])",
    ],
    "neural-network-origins": [origins("C", "A"), origins("c.", "(a)")],
    "relu-activation": [
        relu("return np.vectorize(lambda v: max(0.0, v))(z)"),
        relu("return np.where(z > 0, z, 0)"),
        relu("z[z < 0] = 0\nreturn z"),
        relu("return z * (z > 0)"),
    ],
    "sigmoid-activation": [
        sigmoid("return np.exp(z) / (1 + np.exp(z))"),
        sigmoid("return (1 + np.e ** -z) ** -1"),
        sigmoid("return 1 / (1 + 2.718 ** -z)"),
    ],
    "neuron-output-by-hand": [
        by_hand("-1.4", 0.0, 0.1978),
        "neuron_z = np.array([0.5 - 2 + 0.1])\n"
        "neuron_relu = relu(neuron_z)\nneuron_sigmoid = sigmoid(neuron_z)",
    ],
    "dense-layer": [
        dense("return np.einsum('ni,iu->nu', X, W) + b"),
        dense("return (W.T @ X.T + b[:, None]).T"),
        dense("return np.column_stack([pre_activation(X, w, c) for w, c in zip(W.T, b)])"),
    ],
    "layer-shapes": [
        shapes([7, 4], [32, 4], [4, 7], [4, 1]),
        "rows_W = 7, 4\nrows_Z = (np.ones((32, 7)) @ np.ones(rows_W)).shape\n"
        "columns_W = rows_W[::-1]\ncolumns_b = np.array([4, 1])",
    ],
    "repair-layer-layout": [
        convert("return W.T, b.T"),
        convert("return [np.transpose(W), b[:, 0]]"),
        convert("return list(zip(*W)), [row[0] for row in b]"),
    ],
}

WRONG = {
    "row-totals": [
        ("sums-everything", totals("return X.sum()")),
        ("sums-columns", totals("return sum(X)")),
        ("first-row-only", totals("for row in X:\n    return sum(row)")),
        ("mean-for-sum", totals("return X.mean(axis=1)")),
        ("no-return", totals("print(X.sum(axis=1))")),
    ],
    "neuron-pre-activation": [
        ("no-bias", weighted("return X @ w")),
        ("elementwise-product", weighted("return X * w + b")),
        ("bias-per-feature", weighted("return (X * w + b).sum(axis=1)")),
        ("sums-everything", weighted("return np.sum(X * w) + b")),
        ("bias-subtracted", weighted("return X @ w - b")),
        ("step", weighted("return X @ w + b > 0")),
        ("first-row-only", weighted("return X[0] @ w + b")),
        ("bias-before-product", weighted("return X @ (w + b)")),
        ("matmul-shapes", weighted("return w @ X + b")),
    ],
    "neuron-for-both-switches": [
        ("no-bias", switches([1, 1], 0)),
        ("one-input-is-enough", switches([1, 1], -0.5)),
        ("on-the-boundary", switches([1, 1], -2)),
        ("fires-with-no-input", switches([1, 1], 1.5)),
        ("fires-on-wrong-side", switches([-1, -1], 1.5)),
        ("never-fires", switches([1, 1], -5)),
        ("wrong-length", switches(1, -1.5)),
    ],
    "neural-network-origins": [
        ("invented-in-1986", origins("a", "a")),
        ("gpus-in-1986", origins("d", "a")),
        ("copies-the-brain", origins("c", "b")),
        ("new-algorithm", origins("c", "c")),
    ],
    "relu-activation": [
        ("decimals-cut-off", relu("return np.vectorize(lambda v: max(0, v))(z)")),
        ("scalar-if", relu("if z > 0:\n    return z\nreturn 0")),
        ("scalar-if", relu("return max(0, z)")),
        ("max-for-maximum", relu("return np.max(z, 0)")),
        ("max-for-maximum", relu("return np.max(0, z)")),
        ("keeps-negatives", relu("return np.minimum(z, 0)")),
        ("absolute-value", relu("return abs(z)")),
        ("step", relu("return np.where(z > 0, 1, 0)")),
        ("scalar-if", relu("return np.array([max(0, value) for value in z])")),
    ],
    "sigmoid-activation": [
        ("no-brackets", sigmoid("return 1 / 1 + np.exp(-z)")),
        ("minus-lost", sigmoid("return 1 / (1 + np.exp(z))")),
        ("minus-in-denominator", sigmoid("return 1 / (1 - np.exp(-z))")),
        ("scalar-function", sigmoid("import math\nreturn 1 / (1 + math.exp(-z))")),
        ("bare-maths", sigmoid("return 1 / (1 + e ** -z)")),
        ("rounded", sigmoid("return (1 / (1 + np.exp(-z))).round(3)")),
        ("caret-for-power", sigmoid("return 1 / (1 + np.e ^ -z)")),
    ],
    "neuron-output-by-hand": [
        ("no-bias", by_hand(-1.5, 0, 0.182)),
        ("bias-after-activation", by_hand(-1.4, 0.1, 0.198)),
        ("absolute-value", by_hand(-1.4, 1.4, 0.198)),
        ("minus-lost", by_hand(-1.4, 0, 0.802)),
        ("no-brackets", by_hand(-1.4, 0, 5.055)),
        ("too-few-decimals", by_hand(-1.4, 0, 0.2)),
    ],
    "dense-layer": [
        ("elementwise-product", dense("return X * W + b")),
        ("product-without-operator", dense("return XW + b")),
        ("wrong-case", dense("return X @ w + B")),
        ("bias-before-product", dense("return X @ (W + b)")),
        ("transposed-weights", dense("return X @ W.T + b")),
        ("column-layout", dense("return W @ X + b")),
        ("no-bias", dense("return np.dot(X, W)")),
        ("activation-too-early", dense("return relu(X @ W + b)")),
    ],
    "layer-shapes": [
        ("other-layout", shapes((4, 7), (32, 4), (7, 4), (4, 1))),
        ("weights-per-example", shapes((32, 7), (32, 4), (4, 7), (4, 1))),
        ("shape-of-input", shapes((7, 4), (32, 7), (4, 7), (4, 1))),
        ("bias-per-input", shapes((7, 4), (32, 4), (4, 7), (7, 1))),
        ("wrong-length", shapes((7, 4), (32, 4), (4, 7), (4,))),
    ],
    "repair-layer-layout": [
        ("bias-still-a-column", convert("return W.T, b")),
        ("reshape-for-transpose", convert("return W.reshape(W.shape[::-1]), b.flatten()")),
        ("weights-unchanged", convert("return W, b.flatten()")),
        ("first-bias-only", convert("return W.T, b[0]")),
        ("not-a-pair", convert("return W.T")),
    ],
}
