from tests.lessons.writing import function, values

update = values(new_weight=0.395, new_bias=-0.7)
step = function("gradient_step(theta, gradient, learning_rate)")
rates = values(good_rate=0.126, too_high_rate=0.178)
prepare = function("prepare(x)")

RIGHT = {
    "update-by-hand": [
        update(new_weight="0.4 - 0.02 * 0.25", new_bias="-1 + 0.3"),
        update(new_weight="np.float32(0.395)"),
    ],
    "gradient-step": [
        step("theta -= gradient * learning_rate\nreturn theta"),
        step("return [t + learning_rate * -g for t, g in zip(theta, gradient)]"),
    ],
    "choose-learning-rate": [
        rates(good_rate=0.112),
        rates(good_rate=0.15, too_high_rate=0.162),
        rates(too_high_rate=0.224),
    ],
    "repair-divergence": [
        prepare("return x / x.max()"),
        prepare("return x / np.std(x)"),
        prepare("return 2 * (x - x.min()) / np.ptp(x) - 1"),
    ],
}

WRONG = {
    "update-by-hand": [
        ("goes-uphill", update(new_weight=0.405)),
        ("no-learning-rate", update(new_weight=0.15)),
        ("step-only", update(new_weight=0.005)),
        ("goes-uphill", update(new_bias=-1.3)),
    ],
    "gradient-step": [
        ("goes-uphill", step("return theta + learning_rate * gradient")),
        ("no-learning-rate", step("return theta - gradient")),
        ("rate-scales-weight", step("return (theta - gradient) * learning_rate")),
        ("no-return", step("theta -= learning_rate * gradient")),
    ],
    "choose-learning-rate": [
        ("too-slow", rates(good_rate=0.01)),
        ("diverges", rates(good_rate=0.355)),
        ("oscillates", rates(good_rate=0.158)),
        ("still-converges", rates(too_high_rate=0.15)),
        ("far-past-the-edge", rates(too_high_rate=1e300)),
        ("rate-not-positive", rates(good_rate=-0.13)),
    ],
    "repair-divergence": [
        ("still-diverges", prepare("return x - x.mean()")),
        ("all-the-same", prepare("return x * 0")),
        ("too-slow", prepare("return x / 200")),
        ("too-slow", prepare("return x / x.sum()")),
        ("changes-the-problem", prepare("return np.clip(x, 0, 1)")),
        ("changes-the-problem", prepare("return np.log(x + 1)")),
    ],
}
