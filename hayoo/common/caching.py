"""A cache that does not keep its owner alive."""

import weakref
from collections.abc import Callable
from functools import lru_cache
from types import MethodType
from typing import ParamSpec, TypeVar, cast

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def cached_method(
    method: Callable[_Arguments, _Result], size: int | None = None
) -> Callable[_Arguments, _Result]:
    """For an object to cache a method of its own. The result works only while that object lives.

    With plain `lru_cache` the two would form a cycle, and keep a replaced generation's files mapped
    until the next full garbage collection.
    """
    bound = cast(MethodType, method)
    function, owner = bound.__func__, weakref.ref(bound.__self__)
    cached = lru_cache(size)(lambda *arguments, **named: function(owner(), *arguments, **named))
    return cast("Callable[_Arguments, _Result]", cached)
