"""A declared symmetry, as a permutation of a problem's decisions."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from ._decisions import written

Moves: TypeAlias = Mapping[Any, Any] | Callable[[str, Any], tuple[Any, Any]]


def images(
    decisions: list[tuple[str, list[str] | None]], moves: Moves, values: Mapping[Any, Any]
) -> list[int | None]:
    """The place of each decision's image, if that is a decision."""
    options = [words for _, words in decisions if words is not None]
    if options:
        if callable(moves):
            raise TypeError("a cover's symmetry is a dict from items to their images")
        return _of_options(options, _texts(moves, str), _texts(values, str))
    names = [name.partition("=")[::2] for name, _ in decisions]
    places = {name: at for at, name in enumerate(names)}
    others = _texts(values, written)
    variables = {} if callable(moves) else _texts(moves, written)
    _check_known(variables, {variable for variable, _ in names}, "an output")
    _check_known(others, {value for _, value in names}, "a value")

    def image(variable: str, value: str) -> tuple[str, str]:
        if callable(moves):
            variable, value = map(written, moves(variable, _parsed(value)))
        return variables.get(variable, variable), others.get(value, value)

    return [places.get(image(*name)) for name in names]


def _of_options(
    options: list[list[str]], items: Mapping[str, str], colours: Mapping[str, str]
) -> list[int | None]:
    seen: set[str] = set()

    def image(word: str) -> str:
        item, colon, colour = (word, "", "") if word in items else word.partition(":")
        seen.add(item)
        return items.get(item, item) + colon + colours.get(colour, colour)

    places: dict[frozenset[str], list[int | None]] = defaultdict(list)
    for at, words in reversed(list(enumerate(options))):
        places[frozenset(words)].append(at)
    found = [(places[frozenset(map(image, words))] or [None]).pop() for words in options]
    _check_known(items, seen, "an item of any option")
    return found


def _texts(mapping: Mapping[Any, Any], text: Callable[[Any], str]) -> dict[str, str]:
    return {text(thing): text(image) for thing, image in mapping.items()}


def _check_known(mapping: Mapping[str, str], known: set[str], what: str) -> None:
    for name in mapping:
        if name not in known:
            raise ValueError(f"{name} is not {what}")


def _parsed(value: str) -> object:
    try:
        return int(value)
    except ValueError:
        return {"true": True, "false": False}.get(value, value)
