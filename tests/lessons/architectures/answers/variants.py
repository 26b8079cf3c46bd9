def changed(answer, *edits):
    """`answer` with each (old, new) pair of `edits` applied. An edit that misses is an error."""
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in answer, old
        answer = answer.replace(old, new)
    return answer
