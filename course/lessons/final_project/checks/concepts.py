"""What does, and does not, show that a captioner works."""

from course.checking import Exercise, choice

EVIDENCE = Exercise(
    "caption-evidence",
    "What counts as evidence",
    "Do the captions come from the picture?",
    [
        choice(
            "perfect_but_nonsense",
            "b",
            {
                "a": ("blames-overfitting", "The accuracy was measured on validation pictures."),
                "c": (
                    "blames-greedy-decoding",
                    "If the likeliest word were nearly always right, taking it would be too.",
                ),
            },
        ),
        choice(
            "best_evidence",
            "c",
            {
                "a": (
                    "trusts-token-accuracy",
                    "Grammar alone predicts many tokens. A decoder with no picture scores well.",
                ),
                "b": ("trusts-fluency", "One fixed caption is fluent too, whatever the picture."),
            },
        ),
        choice(
            "below_the_class_baseline",
            "a",
            {
                "b": (
                    "weak-means-blind",
                    "A captioner that ignored the picture would score the same when shuffled.",
                ),
                "c": (
                    "dismisses-the-baseline",
                    "The baseline uses only the picture and the training set, as the captioner "
                    "does. It is a fair rival.",
                ),
            },
        ),
    ],
    [
        "What does a decoder have in front of it in training that it lacks when it writes?",
        "For each result, ask whether a decoder that never saw the picture could get it too.",
    ],
)
