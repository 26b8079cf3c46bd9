from tests.lessons.writing import function, values

counts = values(updates_one_epoch=8, updates_ten_epochs=60, progress_bar="'c'")
batches = function("mini_batches(n_rows, batch_size, rng)")
chosen = values(chosen_batch_size=32, chosen_rate=0.1)
momentum = function("momentum_step(theta, v, g, rate)")


def cut(order="rng.permutation(n_rows)", starts="range(0, n_rows, batch_size)"):
    return batches(f"order = {order}\nreturn [order[i : i + batch_size] for i in {starts}]")


def rmsprop(average="0.9 * s + 0.1 * g * g", size="np.sqrt(new + 1e-7)", state="new"):
    body = f"new = {average}\nreturn theta - rate * g / ({size}), {state}"
    return function("rmsprop_step(theta, s, g, rate)")(body)


def adam(hats="m / (1 - 0.9**t), s / (1 - 0.999**t)", size="s_hat**0.5 + 1e-8", state="m, s"):
    return function("adam_step(theta, m, s, g, rate, t)")(f"""
        m += 0.1 * (g - m)
        s += 0.001 * (g * g - s)
        m_hat, s_hat = {hats}
        return theta - rate * m_hat / ({size}), {state}
    """)


FRESH = "mini_batches(len(X), batch_size, rng)"


def train(dZ="(softmax(scores) - Y[rows]) / len(rows)", after_epoch="pass", epoch=FRESH):
    return function("train(network, X, Y, epochs, batch_size, learning_rate, rng)")(f"""
        once = {FRESH}
        for epoch in range(epochs):
            for rows in {epoch}:
                scores, trail = forward(X[rows], network)
                for (W, b), (dW, db) in zip(network, backward(network, trail, {dZ})):
                    W -= learning_rate * dW
                    b[:] = gradient_step(b, db, learning_rate=learning_rate)
            {after_epoch}
        return network
    """)


RIGHT = {
    "counting-updates": [
        counts(updates_one_epoch="np.ceil(242 / 32)"),
        counts(updates_ten_epochs="-(-180 // 32) * 10"),
    ],
    "mini-batches": [
        cut(order="np.random.permutation(n_rows).tolist()"),
        batches("""
            order = np.arange(n_rows)
            rng.shuffle(order)
            while len(order):
                yield order[:batch_size]
                order = order[batch_size:]
        """),
    ],
    "choose-batch-size": [chosen(), chosen(chosen_batch_size=128.0, chosen_rate=0.355)],
    "momentum-step": [
        momentum("v = 0.9 * v + g\nreturn theta - rate * v, v"),
        momentum("v *= 0.9\nv -= rate * g\ntheta += v\nreturn [theta, v]"),
    ],
    "rmsprop-step": [rmsprop(), rmsprop(average="s + (g**2 - s) / 10", size="new**0.5 + 1e-8")],
    "adam-step": [adam(), adam(hats="m * np.sqrt(1 - 0.999**t) / (1 - 0.9**t), s")],
    "train-digits": [
        train(),
        "def backward(network, trail, dZ): raise NotImplementedError\n" + train(),
        function("train(network, X, Y, epochs, size, rate, rng)")("""
            layers = [list(layer) for layer in network]
            for _ in range(epochs):
                order = np.random.permutation(len(X))
                X, Y = X[order], Y[order]
                for i in range(0, len(X), size):
                    Z, trail = forward(X[i : i + size], layers)
                    slopes = backward(layers, trail, softmax(Z) - Y[i : i + size])
                    for layer, pair in zip(layers, slopes):
                        layer[:] = [a - rate * d / len(Z) for a, d in zip(layer, pair)]
            return layers
        """),
    ],
}

WRONG = {
    "counting-updates": [
        ("drops-short-batch", counts(updates_one_epoch=7)),
        ("drops-short-batch", counts(updates_ten_epochs=50)),
        ("fractional-updates", counts(updates_one_epoch="242 / 32")),
        ("rounds-after-multiplying", counts(updates_ten_epochs=57)),
        ("bar-counts-rows", counts(progress_bar="'a'")),
    ],
    "mini-batches": [
        ("wrong-batch-sizes", batches("return np.array_split(rng.permutation(n_rows), 4)")),
        ("not-shuffled", cut(order="np.arange(n_rows)")),
        ("same-shuffle", cut(order="np.random.default_rng(SEED).permutation(n_rows)")),
        ("drops-short-batch", cut(starts="range(0, n_rows - batch_size + 1, batch_size)")),
        ("repeats-rows", cut(order="rng.integers(n_rows, size=n_rows)")),
        ("wrong-batch-sizes", cut(starts="range(0, n_rows + 1, batch_size)")),
        (
            "wrong-batch-sizes",
            batches("return np.array_split(rng.permutation(n_rows), -(-n_rows // batch_size))"),
        ),
    ],
    "choose-batch-size": [
        ("over-budget", chosen(chosen_batch_size=4, chosen_rate=0.02)),
        ("too-few-updates", chosen(chosen_batch_size=500, chosen_rate=0.3)),
        ("too-noisy", chosen(chosen_rate=0.3)),
        ("diverges", chosen(chosen_rate=1)),
        ("not-a-batch-size", chosen(chosen_batch_size=0.1, chosen_rate=32)),
    ],
    "momentum-step": [
        ("goes-uphill", momentum("v = 0.9 * v - rate * g\nreturn theta - v, v")),
        ("wrong-order", momentum("v = 0.9 * v - rate * g\nreturn v, theta + v")),
        ("stale-velocity", momentum("return theta + v, 0.9 * v - rate * g")),
        ("forgets-state", momentum("new = 0.9 * v - rate * g\nreturn theta + new, v")),
        ("wrong-number-of-results", momentum("return theta + 0.9 * v - rate * g")),
    ],
    "rmsprop-step": [
        ("no-square-root", rmsprop(size="new + 1e-7")),
        ("no-epsilon", rmsprop(size="np.sqrt(new)")),
        ("swapped-shares", rmsprop(average="0.1 * s + 0.9 * g**2")),
        ("forgets-state", rmsprop(state="s")),
    ],
    "adam-step": [
        ("wrong-order", adam().replace("), m, s", "), s, m")),
        ("wrong-order", adam().replace("return ", "return m, s, ").replace("), m, s", ")")),
        ("no-bias-correction", adam(hats="m, s")),
        ("correction-ignores-t", adam(hats="m / (1 - 0.9), s / (1 - 0.999)")),
        ("keeps-corrected-averages", adam(state="m_hat, s_hat")),
        ("no-square-root", adam(size="s_hat + 1e-7")),
        ("no-epsilon", adam(size="np.sqrt(s_hat)")),
    ],
    "train-digits": [
        ("sum-not-mean", train(dZ="softmax(scores) - Y[rows]")),
        ("goes-uphill", train(dZ="(Y[rows] - softmax(scores)) / len(rows)")),
        ("wrong-divisor", train(dZ="(softmax(scores) - Y[rows]) / batch_size")),
        ("stops-early", train(after_epoch="return network")),
        ("same-batches", train(epoch="once")),
        (
            "same-batches",
            train(epoch="np.split(np.arange(len(X)), range(0, len(X), batch_size)[1:])"),
        ),
        ("steps-whole-network", train(after_epoch="gradient_step(network, [(dW, db)], 0.1)")),
    ],
}
