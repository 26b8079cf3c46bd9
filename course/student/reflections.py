"""What each module's Feynman lab asks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from course.lessons.keras_basics.stopping_rule import apply_rule


@dataclass(frozen=True)
class Experiment:
    label: str
    values: Sequence[float]
    """The first is worked for the student."""
    outcome: Callable[[float], str]


@dataclass(frozen=True)
class Reflection:
    idea: str
    sentence: str
    example: str
    limitation: str
    question: str
    answer: str
    experiment: Experiment


def _neuron_with_bias(bias: float) -> str:
    z = 2 * 1.5 + bias
    return (
        f"A ReLU neuron with weight 2 and bias {bias:g} gets the input 1.5: z = {z:g}, so its "
        f"output is {max(z, 0):g}. It switches on above the input {-bias / 2:g}."
    )


def _descent_at_rate(rate: float) -> str:
    path = ", ".join(f"{(1 - 2 * rate) ** step:.3g}" for step in (1, 2, 3))
    return f"On the loss w², from w = 1 with learning rate {rate:g}, three steps reach {path}."


def _stopping_with_patience(patience: float) -> str:
    losses = (0.50, 0.42, 0.44, 0.43, 0.39, 0.40, 0.41, 0.42, 0.43)
    stop = apply_rule(losses, int(patience), min_delta=0, restore=True)
    epoch, best = stop.epochs_run, stop.best_epoch
    return (
        f"The validation losses are {', '.join(f'{loss:.2f}' for loss in losses)}. With patience "
        f"{patience:g}, training stops after epoch {epoch}, and the best epoch seen is {best}."
    )


def _parameters_at_side(side: float) -> str:
    return (
        f"On a grey picture {side:g} pixels square, 16 filters of 3×3 have {(3 * 3 + 1) * 16} "
        f"parameters, and a dense layer of 16 units has {(side * side + 1) * 16:,.0f}."
    )


def _leak_of(held_out: float) -> str:
    train = [2.0, 4.0, 6.0]
    honest, leaky = ((6 - fmean(rows)) / pstdev(rows) for rows in (train, [*train, held_out]))
    return (
        f"The training values are 2, 4 and 6, and the test value is {held_out:g}. Standardised "
        f"on training rows, the 6 becomes {honest:.2f}; standardised on all four, {leaky:.2f}."
    )


def _whole_captions(words: float) -> str:
    return (
        f"If each word is right with probability 0.95, independently, a caption of {words:g} words "
        f"is exactly right {math.pow(0.95, words):.0%} of the time."
    )


REFLECTIONS = {
    "01-neuron": Reflection(
        idea="What does a layer of a neural network do, and why does it need an activation?",
        sentence="A layer takes weighted sums of its inputs, adds biases and bends the results, "
        "because without the bend any number of layers could do no more than one.",
        example="Doubling and then tripling is just multiplying by 6. Put a ReLU between the two "
        "and 1 gives 6 while -1 gives 0, which no single multiplication does.",
        limitation="A forward pass only uses weights. It says nothing about how to find good ones.",
        question="A friend stacks 100 layers with no activations to separate a ring of points "
        "from the cluster inside it. Why will no choice of weights work?",
        answer="Two such layers merge into one, so all 100 do. One layer's boundary is a straight "
        "line, and no straight line goes round a cluster.",
        experiment=Experiment("Bias", (-1, -2, -3, -4, -5), _neuron_with_bias),
    ),
    "02-gradient-descent": Reflection(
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
    ),
    "03-keras": Reflection(
        idea="What does Keras do for you, and what must you still decide?",
        sentence="Keras runs the loop of predicting, scoring, differentiating and updating; I "
        "still choose an output and a loss that fit the task, and which rows are held out.",
        example="For one of ten digits, labelled 0 to 9: ten softmax units and the sparse "
        "categorical cross-entropy.",
        limitation="Keras trains many mismatched models without complaint, so a falling loss "
        "does not show that the model is right.",
        question="A table is sorted by class. You fit with `validation_split=0.2, shuffle=True` "
        "and validation accuracy stays near 0. Why?",
        answer="`validation_split` takes the last rows before any shuffling, so they hold a class "
        "that training hardly saw. Split the rows yourself and pass `validation_data`.",
        experiment=Experiment("Patience", (1, 2, 3, 4), _stopping_with_patience),
    ),
    "04-architectures": Reflection(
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
    ),
    "05-heart-disease": Reflection(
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
    ),
    "final-project": Reflection(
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
    ),
}
