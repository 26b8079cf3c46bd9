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
