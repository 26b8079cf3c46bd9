"""What the Feynman lab asks."""

from course.lesson import Experiment, Reflection


def _neuron_with_bias(bias: float) -> str:
    z = 2 * 1.5 + bias
    return (
        f"A ReLU neuron with weight 2 and bias {bias:g} gets the input 1.5: z = {z:g}, so its "
        f"output is {max(z, 0):g}. It switches on above the input {-bias / 2:g}."
    )


REFLECTION = Reflection(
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
)
