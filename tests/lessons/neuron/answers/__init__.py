from tests.lessons.neuron.answers import networks, neurons

RIGHT = neurons.RIGHT | networks.RIGHT
WRONG = neurons.WRONG | networks.WRONG
CLAIMS = {
    "100 linear layers agree with their merger": (
        "np.allclose(dense(examples, *merged), the_long_way)"
    ),
    "two ReLU units compute XOR": ("dense(bent, *xor_output).ravel().tolist() == [0, 1, 1, 0]"),
    "the reader is 784 → 32 → 16 → 10": (
        "[W.shape for W, _ in digit_reader()] == [(784, 32), (32, 16), (16, 10)]"
    ),
    "the baseline is near one in ten": "0.09 < baseline < 0.12",
    "random weights do not read": "untrained < 0.3",
    "about 19 digits in 20 are read rightly": "0.94 < accuracy < 0.965",
    "scores can be negative": "first_scores.min() < 0",
    "without ReLU it does much worse": "without_relu < accuracy - 0.1",
}
