"""The terms that filters match: where a definition is exported from, and what kind it is."""

import re
from functools import lru_cache

from hayoo.common.naming import dotted
from hayoo.index.format.analysis import fold

# Each kind of term has a prefix of its own, so that all can share one field.
PACKAGE = "p:"
HOME_PACKAGE = "P:"
MODULE = "m:"
HOME_MODULE = "M:"
MODULE_ENDING = "e:"
INITIALS = "a:"
KIND = "k:"
LANGUAGE = "l:"
# Of a method or field, whose qualifier is its type and not its module.
MEMBER = "member:"
# Of a name in a manual, which is no built-in though it has no module.
OUTSIDE_API = "manual:"
# Of an overload that source code has beside a function's leading form. Only types look for it.
OVERLOAD = "overload:"
SET = "s:"
SUPERSEDED = "old:"
DEPRECATED = "deprecated:"
SINCE = "v:"
CASED_NAME = "n:"
CASED_START = "N:"
CASED_START_LENGTH = 3
# The fits of `Data.Map.Strict` and of `Map.Strict` to that module.
WHOLE_NAME = 4
WHOLE_ENDING = 3


def term(prefix: str, value: str) -> str:
    if prefix in (MODULE, HOME_MODULE, MODULE_ENDING):
        value = dotted(value)
    value = value if prefix in (CASED_NAME, CASED_START) else fold(value)
    return prefix + value.replace(" ", "\N{NO-BREAK SPACE}")


def name_terms(name: str) -> str:
    """Return the terms for a name and its first letters, in their own case."""
    name = name.replace(" ", "\N{NO-BREAK SPACE}")
    starts = [CASED_START + name[:length] for length in range(1, CASED_START_LENGTH + 1)]
    return " ".join([CASED_NAME + name, *starts])


@lru_cache(maxsize=20_000)
def qualifier_terms(module: str, with_initials: bool = True) -> tuple[str, ...]:
    """Return the ways to abbreviate a module: `ByteString.Lazy`, `Lazy`, `BSL`, `BL`, `L`."""
    parts = module.split(".")
    # `net/http.Client` is also `http.Client`.
    terms = [term(MODULE_ENDING, f"{module[slash.end() :]}.") for slash in re.finditer("/", module)]
    for start in range(len(parts)):
        ending = parts[start:]
        terms.append(term(MODULE_ENDING, ".".join(ending) + "."))
        if with_initials and (start or len(parts) == 1):
            terms.append(term(INITIALS, "".join(re.findall("[A-Z]", "".join(ending)))))
            terms.append(term(INITIALS, "".join(part[:1] for part in ending)))
    return tuple(dict.fromkeys(terms))


@lru_cache(maxsize=20_000)
def qualifier_fit(qualifier: str, module: str) -> int:
    """Say how well `Map` in `Map.insert` names a module, from 0 (not at all) to 4 (in full)."""
    qualifier, module = dotted(qualifier), dotted(module)
    if fold(qualifier) == fold(module):
        return WHOLE_NAME
    terms = qualifier_terms(module)
    ending, initials = term(MODULE_ENDING, qualifier + "."), term(INITIALS, qualifier)
    if ending in terms:
        return WHOLE_ENDING
    if initials in terms:
        return 2
    return int(any(candidate.startswith((ending[:-1], initials)) for candidate in terms))
