from tests.lessons.writing import function, values

mse_by_hand = values(mse_by_hand=2.5, outlier_share="'d'")
mse = function("mse(y, y_hat)")
by_hand = values(loss_sure_and_right=0.105, loss_sure_and_wrong=4.605, loss_label_zero=1.609)
binary = function("binary_cross_entropy(y, p)")
softmax = function("softmax(Z)")
categorical = function("categorical_cross_entropy(Y, P)")
reading = values(flat_accuracy="'b'", photo_tags="'a'")
BINARY_FORMULA = "return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))"

RIGHT = {
    "mse-by-hand": [
        mse_by_hand(mse_by_hand="(1 + 4) / 2", outlier_share="'D'"),
        mse_by_hand(mse_by_hand="np.float32(2.5)", outlier_share="'(d)'"),
    ],
    "mean-squared-error": [
        mse("return sum((a - b) ** 2 for a, b in zip(y, y_hat)) / len(y)"),
        mse("return np.square(y.reshape(-1, 1) - y_hat.reshape(-1, 1)).mean()"),
        mse("y -= np.squeeze(y_hat)\nreturn float(y @ y) / y.size"),
    ],
    "cross-entropy-by-hand": [
        by_hand(),
        by_hand(loss_sure_and_right="-np.log(0.9)", loss_label_zero="np.log(5)"),
    ],
    "binary-cross-entropy": [
        binary("p = p.clip(1e-7, 1 - 1e-7)\n" + BINARY_FORMULA + ".round(3)"),
        binary("return -np.mean(y * np.log(p + 1e-9) + (1 - y) * np.log(1 - p + 1e-9))"),
        binary("return -np.log(np.maximum(np.where(y == 1, p, 1 - p), 1e-15)).mean()"),
        binary("""
            total = 0
            for label, chance in zip(y, p):
                chance = min(max(chance, 1e-4), 1 - 1e-4)
                total -= np.log(chance if label else 1 - chance)
            return total / len(y)
        """),
    ],
    "softmax": [
        softmax("return [np.exp(z - max(z)) / np.exp(z - max(z)).sum() for z in Z]"),
        softmax("Z -= Z.max(1)[:, None]\nreturn (np.exp(Z).T / np.exp(Z).sum(1)).T"),
    ],
    "categorical-cross-entropy": [
        categorical("return -np.sum(Y * np.log(P + 1e-12)) / len(Y)"),
        categorical("return -np.log(P[np.arange(len(P)), Y.argmax(1)].clip(1e-7)).mean()"),
        categorical("return -np.log(P[Y == 1] + 1e-7).mean()"),
    ],
    "reading-losses": [reading(flat_accuracy="'B'"), reading(photo_tags="'a)'")],
}

CLIP = "p = np.clip(p, 1e-7, 1 - 1e-7)\n"
WRONG = {
    "mse-by-hand": [
        ("sum-not-mean", mse_by_hand(mse_by_hand=5)),
        ("half-mse", mse_by_hand(mse_by_hand=1.25)),
        ("root-mse", mse_by_hand(mse_by_hand=1.581)),
        ("absolute-error", mse_by_hand(mse_by_hand=1.5)),
        ("share-of-absolute-error", mse_by_hand(outlier_share="'b'")),
    ],
    "mean-squared-error": [
        ("broadcasts-column", mse("return np.mean((y - y_hat) ** 2)")),
        ("sum-not-mean", mse("return np.sum((y - y_hat.ravel()) ** 2)")),
        ("squares-the-mean", mse("return np.mean(y - y_hat.ravel()) ** 2")),
        ("not-reduced", mse("return (y - y_hat.ravel()) ** 2")),
        ("caret-for-power", mse("return np.mean((y - y_hat) ^ 2)")),
    ],
    "cross-entropy-by-hand": [
        ("log-base-2", by_hand(loss_sure_and_right=0.152)),
        ("log-base-10", by_hand(loss_sure_and_right=0.0458)),
        ("lost-minus-sign", by_hand(loss_sure_and_right=-0.1054)),
        ("scores-wrong-outcome", by_hand(loss_label_zero=0.2231)),
        ("ignores-zero-labels", by_hand(loss_label_zero=0)),
        ("too-few-decimals", by_hand(loss_sure_and_wrong=4.6)),
    ],
    "binary-cross-entropy": [
        ("dropped-result", binary("np.clip(p, 1e-7, 1 - 1e-7)\n" + BINARY_FORMULA)),
        ("ln-for-log", binary(CLIP + BINARY_FORMULA.replace("log", "ln"))),
        ("log-of-zero", binary(BINARY_FORMULA)),
        ("ignores-zero-labels", binary(CLIP + "return -np.mean(y * np.log(p))")),
        (
            "minus-on-one-term",
            binary(CLIP + "return np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p))"),
        ),
        ("log-base-2", binary(CLIP + "return -np.log2(np.where(y, p, 1 - p)).mean()")),
        (
            "labels-and-probabilities-swapped",
            binary("""
                y = np.clip(y, 1e-7, 1 - 1e-7)
                return -np.mean(p * np.log(y) + (1 - p) * np.log(1 - y))
            """),
        ),
        (
            "certain-and-wrong-is-cheap",
            binary("return -np.nansum(np.log(np.where(y, p, 1 - p).clip(0.01))) / len(y)"),
        ),
    ],
    "softmax": [
        ("one-total", softmax("return np.exp(Z) / np.exp(Z).sum()")),
        ("wrong-axis", softmax("return np.exp(Z) / np.exp(Z).sum(axis=0)")),
        ("no-keepdims", softmax("return np.exp(Z) / np.exp(Z).sum(axis=1)")),
        ("overflow", softmax("return np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)")),
        ("overflow", softmax("e = np.exp(Z.T - Z.mean(1))\nreturn (e / e.sum(0)).T")),
        ("overflow", softmax("e = np.exp(Z - Z.max())\nreturn e / e.sum(1, keepdims=True)")),
    ],
    "categorical-cross-entropy": [
        ("averages-over-classes", categorical("return -np.mean(Y * np.log(P + 1e-7))")),
        ("sum-not-mean", categorical("return -np.sum(Y * np.log(P + 1e-7))")),
        ("binary-formula", categorical("return binary_cross_entropy(Y, P)")),
        ("log-of-zero", categorical("return -np.sum(Y * np.log(P)) / len(Y)")),
        ("lost-minus-sign", categorical("return np.sum(Y * np.log(P + 1e-7)) / len(Y)")),
    ],
    "reading-losses": [
        ("loss-must-track-accuracy", reading(flat_accuracy="'a'")),
        ("nothing-is-learnt", reading(flat_accuracy="'c'")),
        ("softmax-for-tags", reading(photo_tags="'b'")),
        ("one-unit-for-tags", reading(photo_tags="'c'")),
    ],
}
