from tests.lessons.writing import function, values

chain = values(slope_w2=4, slope_w1=24, mse_slopes=[0.5, -1, 0, 1.5])
dense = function("dense_backward(A, W, dZ)")
backward = function("backward(network, trail, dZ)")
initial = function("initial_weights(n_inputs, n_units, rng)")
flow = values(three_sigmoids=0.0156, deep_relu="'c'", dead_unit="'a'")


def slopes(sigmoid="sigmoid(z) * sigmoid(-z)", relu="z > 0"):
    return f"def sigmoid_slope(z): return {sigmoid}\ndef relu_slope(z): return {relu}"


def backward_loop(hand_back="dA * relu_slope(A)", result="found[::-1]", first="pass"):
    return backward(f"""
        found = []
        for (W, b), (A, Z) in zip(network[::-1], trail[::-1]):
            {first}
            dW, db, dA = dense_backward(A, W, dZ)
            found.append((dW, db))
            dZ = {hand_back}
        return {result}
    """)


RIGHT = {
    "chain-rule-by-hand": [
        chain(slope_w1="2 * (3 - 1) * 3 * 2", mse_slopes=(0.5, -1.0, 0.0, 1.5)),
        chain(mse_slopes="(np.array([3, 2, 5, 10]) - np.array([2, 4, 5, 7])) / 2"),
    ],
    "activation-slopes": [
        slopes(),
        slopes("np.exp(-z) / (1 + np.exp(-z)) ** 2", "np.heaviside(z, 0.5)"),
    ],
    "dense-backward": [
        dense("return [(dZ.T @ A).T, dZ.sum(0, keepdims=True), np.dot(W, dZ.T).T]"),
        dense("return sum(map(np.outer, A, dZ)), sum(dZ), np.array([W @ row for row in dZ])"),
    ],
    "backpropagation": [
        backward_loop(),
        backward_loop(result="reversed(found)"),
        backward("""
            (A, _), (W, _) = trail[-1], network[-1]
            mine = [[A.T @ dZ, dZ.sum(axis=0)]]
            if len(network) == 1:
                return mine
            return backward(network[:-1], trail[:-1], dZ @ W.T * (trail[-2][1] > 0)) + mine
        """),
        "def dense_backward(A, W, dZ): raise NotImplementedError\n" + backward_loop(),
    ],
    "repair-xor": [
        initial("return np.random.randn(n_inputs, n_units) * (2 / n_inputs) ** 0.5"),
        initial(
            "edge = np.sqrt(6 / n_inputs)\nreturn rng.uniform(-edge, edge, (n_inputs, n_units))"
        ),
    ],
    "gradient-flow": [flow(), flow(three_sigmoids="1 / 64", deep_relu="'C'")],
}

WRONG = {
    "chain-rule-by-hand": [
        ("drops-a-factor", chain(slope_w1=12)),
        ("skips-later-layer", chain(slope_w1=8)),
        ("updates-too-early", chain(slope_w1=20.8)),
        ("flipped-error", chain(slope_w2=-4)),
        ("sum-not-mean", chain(mse_slopes=[2, -4, 0, 6])),
        ("errors-only", chain(mse_slopes=[1, -2, 0, 3])),
        ("weight-not-slope", chain(slope_w2=2.6)),
    ],
    "activation-slopes": [
        ("z-for-a", slopes(sigmoid="z * (1 - z)")),
        ("sigmoid-twice", slopes(sigmoid="sigmoid(sigmoid(z)) * (1 - sigmoid(sigmoid(z)))")),
        ("value-not-slope", slopes(relu="np.maximum(z, 0)")),
        ("scalar-if", slopes(relu="1 if z > 0 else 0")),
    ],
    "dense-backward": [
        ("wrong-order", dense("return dZ @ W.T, A.T @ dZ, dZ.sum(0)")),
        ("wrong-order", dense("return A.T @ dZ, dZ @ W.T, dZ.sum(0)")),
        ("transposed", dense("return dZ.T @ A, dZ.sum(0), dZ @ W.T")),
        ("divides-twice", dense("return A.T @ dZ, dZ.mean(0), dZ @ W.T")),
        ("wrong-axis", dense("return A.T @ dZ, dZ.sum(1), dZ @ W.T")),
        ("matmul-shapes", dense("return A @ dZ, dZ.sum(0), dZ @ W")),
        ("wrong-number-of-results", dense("return A.T @ dZ, dZ.sum(0)")),
    ],
    "backpropagation": [
        ("reversed-order", backward_loop(result="found")),
        ("no-activation-slope", backward_loop(hand_back="dA")),
        ("slope-of-wrong-layer", backward_loop(hand_back="dA * relu_slope(Z)")),
        ("slope-on-output-layer", backward_loop(hand_back="dA", first="dZ = dZ * relu_slope(Z)")),
        ("not-a-pair-per-layer", backward_loop(result="found[-1:]")),
        ("no-return", backward_loop(result="found.reverse()")),
        ("changes-the-network", backward_loop(first="network.pop()")),
        ("changes-the-network", backward_loop(result="network.reverse() or found[::-1]")),
        ("changes-the-network", backward_loop(hand_back="dA * relu_slope(A); W -= 0.1 * dW")),
    ],
    "repair-xor": [
        ("identical-units", initial("return np.ones((n_inputs, n_units))")),
        ("identical-units", initial("return np.full((n_inputs, n_units), rng.normal())")),
        ("variance-for-spread", initial("return rng.normal(0, 2 / n_inputs, (n_inputs, n_units))")),
        ("wrong-spread", initial("return rng.normal(size=(n_inputs, n_units))")),
        (
            "same-draw",
            initial("""
                rng = np.random.default_rng(0)
                return rng.normal(0, np.sqrt(2 / n_inputs), (n_inputs, n_units))
            """),
        ),
        ("wrong-shape", initial("return rng.normal(0, np.sqrt(2 / n_inputs))")),
    ],
    "gradient-flow": [
        ("adds-slopes", flow(three_sigmoids=0.75)),
        ("value-not-slope", flow(three_sigmoids=0.125)),
        ("relu-cures-all", flow(deep_relu="'a'")),
        ("rate-revives-unit", flow(dead_unit="'c'")),
    ],
}
