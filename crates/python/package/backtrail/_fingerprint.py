"""A digest of Python code and data, by which a checkpoint knows that it is for the same problem.

It follows a function into its constants, defaults, closure and the globals that it names, and an
object into its class and attributes. It stops at modules and at installed libraries.
"""

import hashlib
import pickle
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType

_LIBRARIES = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))


def fingerprint(thing: object) -> str:
    digest = hashlib.sha256()
    # Holding each object keeps its id from being reused.
    seen: dict[int, tuple[int, object]] = {}
    pending = deque([thing])
    while pending:
        item = pending.popleft()
        if item is None or isinstance(item, str | bytes | float | complex):
            words = repr(item)
        elif isinstance(item, int):
            words = hex(item)
        elif id(item) in seen:
            words = f"again {seen[id(item)][0]}"
        else:
            if not isinstance(item, tuple | frozenset | CodeType):
                seen[id(item)] = (len(seen), item)
            parts = list(_parts(item))
            pending.extend(parts)
            words = f"{type(item).__name__} {len(parts)}"
        digest.update(words.encode() + b"\n")
    return digest.hexdigest()


def _parts(item: object) -> Iterator[object]:
    if isinstance(item, list | tuple | deque):
        yield from item
    elif isinstance(item, dict):
        yield from item.items()
    elif isinstance(item, set | frozenset):
        yield from sorted(map(fingerprint, item))
    elif isinstance(item, ModuleType):
        yield item.__name__
    elif isinstance(item, CodeType):
        yield from (item.co_code, item.co_consts, item.co_names)
    elif isinstance(item, MethodType):
        yield from (item.__func__, item.__self__)
    elif isinstance(item, partial):
        yield from (item.func, item.args, item.keywords)
    elif isinstance(item, property):
        yield item.fget
    elif isinstance(item, FunctionType | type) and _is_installed(item.__module__):
        yield from (item.__module__, item.__name__)
    elif isinstance(item, FunctionType):
        yield from (item.__code__, item.__defaults__, item.__kwdefaults__)
        yield [cell.cell_contents for cell in item.__closure__ or ()]
        yield [item.__globals__.get(name) for name in _names(item.__code__)]
    elif isinstance(item, type):
        yield item.__bases__
        yield [
            pair for pair in sorted(vars(item).items()) if not pair[0].startswith(("__", "_abc"))
        ]
    elif hasattr(item, "__wrapped__"):
        yield item.__wrapped__
    else:
        yield type(item)
        yield from _state(item)


def _state(item: object) -> Iterator[object]:
    """What pickling would keep; nothing of an object, such as a lock, that cannot be pickled."""
    try:
        reduced = item.__reduce_ex__(4)
    except (TypeError, pickle.PicklingError):
        return
    yield reduced if isinstance(reduced, str) else reduced[1:3]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_installed(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    return module != "__main__" and (
        module in sys.stdlib_module_names or file.startswith(_LIBRARIES)
    )
