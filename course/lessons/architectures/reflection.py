"""What the Feynman lab asks."""

from course.lesson import Experiment, Reflection


def _parameters_at_side(side: float) -> str:
    return (
        f"On a grey picture {side:g} pixels square, 16 filters of 3×3 have {(3 * 3 + 1) * 16} "
        f"parameters, and a dense layer of 16 units has {(side * side + 1) * 16:,.0f}."
    )


REFLECTION = Reflection(
    idea="Why are there different architectures, when dense layers can fit almost anything?",
    sentence="Each one builds in something true of its data, such as that nearby pixels belong "
    "together or that order matters, so it has less to learn from examples.",
    example="One 3×3 filter finds an edge anywhere in a picture with nine weights and a bias.",
    limitation="The built-in assumption can be wrong: a convolution gains nothing from a "
    "table whose columns have no order.",
    question="You shuffle the words of a sentence and give them to self-attention with no "
    "position information. What happens to the output for each word?",
    answer="Nothing, but for its place in the list. Attention compares contents and ignores "
    "order, which is why position has to be added to the inputs.",
    experiment=Experiment("Picture side", (10, 20, 50, 100, 200), _parameters_at_side),
)
