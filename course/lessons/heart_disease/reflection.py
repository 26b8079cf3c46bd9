"""What the Feynman lab asks."""

from statistics import fmean, pstdev

from course.lesson import Experiment, Reflection


def _leak_of(held_out: float) -> str:
    train = [2.0, 4.0, 6.0]
    honest, leaky = ((6 - fmean(rows)) / pstdev(rows) for rows in (train, [*train, held_out]))
    return (
        f"The training values are 2, 4 and 6, and the test value is {held_out:g}. Standardised "
        f"on training rows, the 6 becomes {honest:.2f}; standardised on all four, {leaky:.2f}."
    )


REFLECTION = Reflection(
    idea="What makes a score on held-out rows worth believing?",
    sentence="The test must mirror real use: nothing about those rows shapes the model or its "
    "preparation, and the score stands beside a baseline and its uncertainty.",
    example="If the training rows' mean age is 54, subtract 54 from every later patient's "
    "age too, even when they arrive one at a time.",
    limitation="An honest score from one hospital says little about another, and nothing "
    "about a question that the label does not record.",
    question="Scaling uses no labels. So what is the harm in scaling the whole table before "
    "splitting it?",
    answer="The held-out rows help to set the mean and the deviation, so the pipeline has seen "
    "them. Future patients cannot do that, so the test no longer mirrors real use.",
    experiment=Experiment("Test value", (4, 8, 12, 40, 100), _leak_of),
)
