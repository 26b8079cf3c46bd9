"""Shorthand for answer cells."""

import textwrap


def function(signature):
    """Turns a function body into a whole answer cell."""
    return lambda body: f"def {signature}:\n" + textwrap.indent(textwrap.dedent(body), "    ")


def values(**right):
    """Turns the values that a student got differently into a whole answer cell."""
    return lambda **own: "\n".join(f"{name} = {code}" for name, code in {**right, **own}.items())
