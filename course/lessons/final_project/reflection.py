"""What the Feynman lab asks."""

import math

from course.lesson import Experiment, Reflection


def _whole_captions(words: float) -> str:
    return (
        f"If each word is right with probability 0.95, independently, a caption of {words:g} words "
        f"is exactly right {math.pow(0.95, words):.0%} of the time."
    )


REFLECTION = Reflection(
    idea="How does a captioner write, and how do you know that it looks at the picture?",
    sentence="It predicts each word from the picture and the words so far, and I know that it "
    "uses the picture because its captions get worse when I give it the wrong one.",
    example='Given the start token and "a red", it must predict "sneaker". That word then '
    "joins its input, until it predicts the end token.",
    limitation="It can only use words from its vocabulary, and may stumble on combinations "
    "that it never saw.",
    question="A decoder has 99% word accuracy in training and writes nonsense when it "
    "generates. What do you suspect first?",
    answer="That it could see the word it was meant to predict: the targets were not shifted, "
    "or a causal mask is missing. When it generates there is nothing to copy.",
    experiment=Experiment("Words", (3, 5, 8, 12, 20), _whole_captions),
)
