"""Shorthand for writing answer cells."""


def letters(names, answers):
    return "\n".join(f"{name} = {a!r}" for name, a in zip(names.split(), answers, strict=True))


def returning(signature):
    """Make one-line functions with this signature."""
    return lambda expression: f"def {signature}:\n    return {expression}"


def edited(code, old, new):
    assert old in code
    return code.replace(old, new)
