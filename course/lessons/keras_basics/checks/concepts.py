"""Questions about what Keras is, and about reading shapes."""

from course.checking import (
    Attempt,
    Exercise,
    Mistake,
    Part,
    Problem,
    Wrong,
    brief,
    by_hand,
    choice,
)

KERAS_AND_BACKENDS = Exercise(
    "keras-and-backends",
    "Who does what",
    "Keras and its backend",
    [
        choice(
            "gradients_come_from",
            "c",
            {
                "a": (
                    "keras-differentiates",
                    "Keras describes the model and runs the training loop, but it hands all the "
                    "arithmetic, derivatives included, to another library.",
                ),
                "b": (
                    "optimiser-differentiates",
                    "An optimiser is given the gradients and turns them into an update. It does "
                    "not work them out.",
                ),
                "d": (
                    "numpy-differentiates",
                    "NumPy holds your data, but it cannot differentiate. That is why you had to "
                    "write backpropagation yourself in module 2.",
                ),
            },
        ),
        choice(
            "after_late_change",
            "a",
            {
                "b": (
                    "backend-switches",
                    "Keras reads the setting once, while it is first imported, and importing it "
                    "a second time does not run that code again.",
                ),
                "c": (
                    "expects-an-error",
                    "An error would be helpful, but nothing is watching the setting any more.",
                ),
                "d": (
                    "backend-per-model",
                    "A backend belongs to the whole Python process, not to one model.",
                ),
            },
        ),
    ],
    hints=[
        "Separate three jobs: describing a model, differentiating it, and updating its weights.",
        "When does Keras look at `KERAS_BACKEND`, and how often?",
    ],
)

ROWS, FEATURES, HIDDEN, OUTPUTS, BATCH = 500, 12, 20, 3, 50
WEIGHTS = FEATURES * HIDDEN + HIDDEN * OUTPUTS
PARAMETERS = WEIGHTS + HIDDEN + OUTPUTS


def _input_shape(attempt: Attempt) -> None:
    shape = attempt.value("input_shape")
    if isinstance(shape, int):
        raise Wrong(
            "shape-without-comma",
            got=f"the plain number {shape}",
            likely="Keras refuses a plain number as a shape. Brackets alone only group, as in "
            "arithmetic: it is a comma that makes a tuple.",
        )
    if not isinstance(shape, tuple | list):
        raise Wrong("not-a-shape", got=brief(shape), likely="A shape is a tuple of whole numbers.")
    got = f"{brief(shape)}, which is not right"
    if len(shape) == 2 and shape[0] in (None, ROWS, BATCH):
        likely = "The shape describes one example. Keras adds the axis for the rows by itself."
        raise Wrong("rows-in-shape", got=got, likely=likely)
    if list(shape) == [FEATURES, 1]:
        likely = "That describes an example that is itself a table. One row has a single size."
        raise Wrong("column-shape", got=got, likely=likely)
    if list(shape) != [FEATURES]:
        raise Wrong("wrong-value", got=got, likely="How many numbers are there in one example?")


OUTPUT_SHAPE = Problem(
    "What shape does the model give for one batch?",
    (BATCH, OUTPUTS),
    [
        Mistake("transposed", (OUTPUTS, BATCH), "Keras keeps the examples in rows."),
        Mistake("whole-table", (ROWS, OUTPUTS), "Only one batch went in, not the whole table."),
        Mistake("kernel-shape", (HIDDEN, OUTPUTS), "That is the shape of the last kernel."),
        Mistake("input-width", (BATCH, FEATURES), "That is the shape of what goes in."),
    ],
)


def _output_shape(attempt: Attempt) -> None:
    shape = attempt.value("batch_output_shape")
    if isinstance(shape, tuple | list) and None in shape:
        likely = "`None` stands for any number of rows. A real batch has a definite number."
        raise Wrong("none-for-rows", got=brief(shape), likely=likely)
    OUTPUT_SHAPE.judge(shape)


PARAMETER_COUNT = Problem(
    "How many parameters has the model?",
    PARAMETERS,
    [
        Mistake(
            "counts-optimiser-state",
            3 * PARAMETERS + 2,
            "After training, the summary's total includes the numbers that Adam keeps. They are "
            "not part of the network.",
        ),
        Mistake("only-optimiser-state", 2 * PARAMETERS + 2, "That is the optimiser's share."),
        Mistake("no-biases", WEIGHTS, "That counts the weights. Every unit has a bias as well."),
    ],
)

KERAS_SHAPES = Exercise(
    "keras-shapes",
    "Read the shapes",
    "Shapes describe one example",
    [
        Part("`input_shape`", _input_shape),
        Part("`batch_output_shape`", _output_shape),
        by_hand("n_parameters", PARAMETER_COUNT),
    ],
    hints=[
        "The input shape is what is left of the table's shape when you take a single row.",
        "A Dense layer keeps the number of rows and changes the number of columns. Count its "
        "parameters as in module 1, whatever the summary's total says.",
    ],
)
