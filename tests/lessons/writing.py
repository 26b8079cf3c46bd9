"""Short ways to write an answer cell."""

import textwrap


def function(signature):
    """Returns a writer of cells that define this function with a given body."""

    def cell(body):
        return f"def {signature}:\n" + textwrap.indent(textwrap.dedent(body).strip(), "    ")

    return cell


def variables(*names):
    """Returns a writer of cells that assign these names, in order."""

    def cell(*values):
        return "\n".join(f"{name} = {value!r}" for name, value in zip(names, values, strict=True))

    return cell


def values(**right):
    """Turns the values that a student got differently into a whole answer cell."""
    return lambda **own: "\n".join(f"{name} = {code}" for name, code in {**right, **own}.items())


def letters(names, answers):
    return "\n".join(f"{name} = {a!r}" for name, a in zip(names.split(), answers, strict=True))


def returning(signature):
    """Make one-line functions with this signature."""
    return lambda expression: f"def {signature}:\n    return {expression}"


def changed(answer, *edits):
    """`answer` with each (old, new) pair of `edits` applied. An edit that misses is an error."""
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in answer, old
        answer = answer.replace(old, new)
    return answer
