"""What the Feynman lab asks."""

from course.lesson import Experiment, Reflection
from course.lessons.keras_basics.stopping_rule import apply_rule


def _stopping_with_patience(patience: float) -> str:
    losses = (0.50, 0.42, 0.44, 0.43, 0.39, 0.40, 0.41, 0.42, 0.43)
    stop = apply_rule(losses, int(patience), min_delta=0, restore=True)
    epoch, best = stop.epochs_run, stop.best_epoch
    return (
        f"The validation losses are {', '.join(f'{loss:.2f}' for loss in losses)}. With patience "
        f"{patience:g}, training stops after epoch {epoch}, and the best epoch seen is {best}."
    )


REFLECTION = Reflection(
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
)
