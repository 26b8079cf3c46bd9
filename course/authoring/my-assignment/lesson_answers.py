"""Answers as students write them, for `course verify`. This file is never handed out."""

# Each must earn every point.
RIGHT = {
    "my-assignment-leaky-relu": [
        "def leaky_relu(z, slope): return np.maximum(z, slope * z)",
        "def leaky_relu(z, slope): return [v if v > 0 else slope * v for v in z]",
    ],
    "my-assignment-leak-by-hand": ["total_output = 0.2 * -4 + 3", "total_output = '2.2'"],
}

# Each must lose points, and be diagnosed as the mistake beside it.
WRONG = {
    "my-assignment-leaky-relu": [
        ("plain-relu", "def leaky_relu(z, slope): return np.maximum(z, 0)"),
        ("shrinks-all", "def leaky_relu(z, slope): return slope * z"),
        ("sign-lost", "def leaky_relu(z, slope): return np.where(z > 0, z, -slope * z)"),
        ("scalar-if", "def leaky_relu(z, slope): return z if z > 0 else slope * z"),
    ],
    "my-assignment-leak-by-hand": [
        ("plain-relu", "total_output = 3"),
        ("shrinks-all", "total_output = -0.2"),
        ("no-activation", "total_output = -1"),
    ],
}
