"""What the Feynman lab asks."""

from course.lesson import Experiment, Reflection


def _descent_at_rate(rate: float) -> str:
    path = ", ".join(f"{(1 - 2 * rate) ** step:.3g}" for step in (1, 2, 3))
    return f"On the loss w², from w = 1 with learning rate {rate:g}, three steps reach {path}."


REFLECTION = Reflection(
    idea="How does a network learn?",
    sentence="It scores its error on a few examples, works out which way each weight would "
    "make that error grow, and moves every weight a little the other way, again and again.",
    example="A weight of 1 with gradient 2 and learning rate 0.1 moves to 1 - 0.1 × 2 = 0.8.",
    limitation="The gradient describes only the ground underfoot. A long step can raise the "
    "loss, and nothing promises the lowest point.",
    question="Two runs each last ten epochs, one with batches of 10 rows and one with "
    "batches of 100. Have they had the same training?",
    answer="No. They read the same rows, but the first made ten times as many updates, and "
    "each of its gradients was noisier.",
    experiment=Experiment("Learning rate", (0.1, 0.25, 0.5, 0.75, 1, 1.1), _descent_at_rate),
)
