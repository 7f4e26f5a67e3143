"""Haskell's tokens, as far as types and names need them."""

from hayoo.common.patterns import lazy
from hayoo.common.symbols import SYMBOL, UNICODE_SIGN, UP_TO, is_operator

TOKEN = lazy(
    rf"""(?x)
      (?:[A-Z][\w']*\.(?=[^\W\d]))* [^\W\d][\w']*\#*
    | [\[\],`}})]
    | \(\#(?=[\s,\w(\[]|\#\)|\|+\#\)) | \#\) | \(
    | \{{-\#.{UP_TO}?\#-\}}
    | "(?:[^"\\]|\\.){UP_TO}+" | '(?:[^'\\]|\\.[^']*)'(?![\w']) | \d+
    | {UNICODE_SIGN} | \|+(?=\#\)) | {SYMBOL}+
    | \S
    """
)


def prefix_form(name: str) -> str:
    """Return a name as it is written in a signature or an import list."""
    is_symbolic = not name[:1].isalpha() and (is_operator(name) or name[:1] == ",")
    return f"({name})" if is_symbolic else name
