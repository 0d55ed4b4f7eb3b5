"""What exists only so that stored checkpoints open."""

# For a problem, by the first word of its title: the keywords that restore its earlier defaults.
_FORMER_DEFAULTS = {
    "graph": "weights=False",
    "subgraphs": 'weights=False, parallel="merge", ignore_loops=True',
    "colouring": "ignore_loops=True",
}


def advice(title: str, refusal: str) -> str | None:
    """How to resume a checkpoint that may have been refused for a default that has changed."""
    former = _FORMER_DEFAULTS.get(title.split()[0])
    if former is None or f"is for another problem ({title}" not in refusal:
        return None
    return f"if version 0.2 saved it, give {former}"
