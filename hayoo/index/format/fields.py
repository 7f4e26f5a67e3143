"""The fields of the text index. A context has one, and more for short prefixes and substrings."""

from math import frexp, ldexp

_PRECISION = 1 << 18
# To a 32-bit score, this is as good as 0.
_LEAST_VALUE = 2.0**-24
# `reduce/carry.py` says what a text id is for.
TEXT_ID = "ticket"
WEIGHT = "weight"
SENTENCE_WEIGHT = "sentence_weight"
QUESTION_WEIGHT = "question_weight"
WEIGHTS = WEIGHT, SENTENCE_WEIGHT, QUESTION_WEIGHT
SCOPE = "scope"
GRAM = 3


def terms_field(context: str) -> str:
    return f"terms_{context}"


def prefixes_field(context: str) -> str:
    return f"prefixes_{context}"


def grams_field(context: str) -> str:
    return f"grams_{context}"


def grams(term: str) -> list[str]:
    """Return the letters from each position on, up to `GRAM` of them."""
    return [term[start : start + GRAM] for start in range(len(term))]


def weight_value(factor: float) -> float:
    """tantivy multiplies a score by log2(2 + value). Return the value that gives `factor`."""
    # A column of values with few significant bits and few exponents takes far less space.
    mantissa, exponent = frexp(max(2.0**factor - 2, _LEAST_VALUE))
    return ldexp(round(mantissa * _PRECISION) / _PRECISION, exponent)


def word_factor(importance: float, importance_range: float) -> float:
    return float(max(importance_range, 1) ** importance)


def question_factor(usefulness: float) -> float:
    """It only chooses the candidates for a question, so a few values will do."""
    return 1 + round(usefulness) ** 2 / 40
