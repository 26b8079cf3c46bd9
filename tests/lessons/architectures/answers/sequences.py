from tests.lessons.writing import changed

STATE = """
def final_state(sequence, W, U, b):
    h = np.zeros(U.shape[0])
    for t in range(len(sequence)):
        h = np.tanh(np.dot(sequence[t], W) + np.dot(h, U) + b)
    return h
"""
WINDOWS = """
def make_windows(series, length):
    X, y = [], []
    for i in range(len(series) - length):
        X.append(series[i:i + length])
        y.append(series[i + length])
    return np.array(X).reshape(-1, length, 1), np.array(y)
"""
FORECASTER = """
def build_forecaster():
    window = keras.Input((24, 1))
    x = layers.GRU(16, return_sequences=True)(window)
    x = layers.GRU(16)(x)
    model = keras.Model(window, layers.Dense(1)(x))
    model.compile(optimizer=keras.optimizers.Adam(learning_rate=0.01), loss="mae")
    return model
"""
JUDGEMENT = 'why_split_by_time, why_gates_help = "{}", "{}"'

RIGHT = {
    "recurrent-step-by-hand": ["new_state = np.tanh(0.6 - 0.4 + 0.4)", "new_state = 0.53705"],
    "run-a-recurrent-layer": [
        STATE,
        """
        def final_state(xs, W, U, b):
            h = np.zeros((1, len(b)))
            for x in xs:
                h = np.tanh(np.hstack([x[None], h]) @ np.vstack([W, U]) + b)
            return h
        """,
    ],
    "forecast-windows": [
        WINDOWS,
        """
        def make_windows(series, length):
            runs = np.lib.stride_tricks.sliding_window_view(series, length + 1)
            return [runs[:, :-1, np.newaxis], runs[:, -1:]]
        """,
    ],
    "stacked-forecaster": [
        FORECASTER,
        """
        def build_forecaster():
            body = keras.Sequential([layers.LSTM(16, return_sequences=True), layers.GRU(16)])
            model = keras.Sequential([body, layers.Dense(1)])
            model.compile(keras.optimizers.Adam(1e-2), keras.losses.Huber(), metrics=["mae"])
            return model
        """,
    ],
    "sequence-judgement": [JUDGEMENT.format("D", "A"), JUDGEMENT.format("d)", " a ")],
}

WRONG = {
    "recurrent-step-by-hand": [
        ("no-tanh", "new_state = 0.6"),
        ("state-ignored", "new_state = 0.762"),
        ("no-bias", "new_state = 0.197"),
        ("weights-swapped", "new_state = np.tanh(2 * 0.8 - 0.5 * 0.3 + 0.4)"),
        ("sign-lost", "new_state = 0.885"),
        ("too-few-decimals", "new_state = 0.54"),
    ],
    "run-a-recurrent-layer": [
        ("state-ignored", changed(STATE, " + np.dot(h, U)", "")),
        ("recurrent-weights-transposed", changed(STATE, "np.dot(h, U)", "np.dot(U, h)")),
        ("returns-in-the-loop", changed(STATE, "    return h", "        return h")),
        ("states-added-up", changed(STATE, "h = np.tanh", "h += np.tanh")),
        ("state-became-a-grid", changed(STATE, "np.dot(h, U)", "h * U")),
        ("state-became-a-grid", changed(STATE, "np.zeros(U.shape[0])", "0")),
        (
            "state-is-one-number",
            changed(STATE, "np.zeros(U.shape[0])", "0", "np.dot(h, U)", "h @ U"),
        ),
        ("no-tanh", changed(STATE, "np.tanh", "")),
        ("no-bias", changed(STATE, " + b)", ")")),
    ],
    "forecast-windows": [
        ("target-inside-window", changed(WINDOWS, "[i + length]", "[i + length - 1]")),
        ("no-feature-axis", changed(WINDOWS, ".reshape(-1, length, 1)", "")),
        ("last-window-missed", changed(WINDOWS, "- length)", "- length - 1)")),
        ("window-without-target", changed(WINDOWS, "- length)", "- length + 1)")),
        (
            "window-without-target",
            changed(WINDOWS, "- length)", "- length + 1)", "series[i + length]", "0"),
        ),
        ("not-a-pair", changed(WINDOWS, ", np.array(y)", "")),
    ],
    "stacked-forecaster": [
        ("no-sequence-to-read", changed(FORECASTER, ", return_sequences=True", "")),
        ("returns-every-step", changed(FORECASTER, "GRU(16)", "GRU(16, return_sequences=True)")),
        ("not-stacked", changed(FORECASTER, "GRU(16)(x)", "GRU(16)(window)")),
        ("not-compiled", changed(FORECASTER, "model.compile", "dict")),
        ("bounded-output", changed(FORECASTER, "Dense(1)", 'Dense(1, activation="sigmoid")')),
    ],
    "sequence-judgement": [
        ("shuffling-breaks-windows", JUDGEMENT.format("a", "a")),
        ("random-split-is-fine", JUDGEMENT.format("c", "a")),
        ("gates-store-everything", JUDGEMENT.format("d", "b")),
        ("gates-cure-everything", JUDGEMENT.format("d", "d")),
    ],
}

NETWORK_ERRORS = "[forecast_errors['SimpleRNN'], forecast_errors['LSTM'], forecast_errors['GRU']]"
CLAIMS = {
    "the plain layer remembers over 5 steps": "recall['SimpleRNN, 5 steps'] > 0.9",
    "over 40 it is close to guessing": "recall['SimpleRNN, 40 steps'] < 0.65",
    "the GRU succeeds": "recall['GRU, 40 steps'] > 0.9",
    "all three beat both baselines": (
        f"max({NETWORK_ERRORS}) < forecast_errors['previous hour']"
        " < forecast_errors['same hour last week']"
    ),
    "there is little to choose among them": f"np.ptp({NETWORK_ERRORS}) < 10",
    "the LSTM is closer at Thanksgiving": (
        "np.abs(shown['LSTM'] - shown['real']).mean()"
        " < np.abs(shown['same hour last week'] - shown['real']).mean()"
    ),
}
