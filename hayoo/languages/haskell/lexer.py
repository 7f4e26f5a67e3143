"""Haskell's tokens, as far as types and names need them."""

import re

from hayoo.common.patterns import lazy

# The ASCII symbols, then Unicode's arrows, mathematical operators and other symbols.
SYMBOL = r"[-!#$%&*+./<=>?@\\^|~:¡-§©¬®-±¶-¸¿×÷†-‧‰-⁞←-⟥⟰-⦂⦙-⯿]"
IDENTIFIER = r"[^\W\d][\w']*\#*"
# Within quotes. With no bound, each quote that is never closed would be read to the end.
UP_TO = "{0,500}"
TOKEN = lazy(
    rf"""
      (?:[A-Z][\w']*\.(?=[^\W\d]))* {IDENTIFIER}
    | [\[\],`}})]
    | \(\#(?=[\s,\w(\[]|\#\)|\|+\#\)) | \#\) | \(
    | \{{-\#.{UP_TO}?\#-\}}
    | "(?:[^"\\]|\\.){UP_TO}+" | '(?:[^'\\]|\\.[^']*)'(?![\w']) | \d+
    | [→⇒∷∀⊸⟶⟹↦➔➜]
    | [–—−]> | \|+(?=\#\)) | {SYMBOL}+
    | \S
    """,
    re.VERBOSE,
)
SPELLINGS = {
    **dict.fromkeys(["→", "⟶", "↦", "➔", "➜", "⊸", "–>", "—>", "−>"], "->"),
    **dict.fromkeys("⇒⟹", "=>"),
    "∷": "::",
    "∀": "forall",
    "★": "*",
    "…": "...",
}
OPERATOR = lazy(f"{SYMBOL}+")


def tokens(text: str) -> tuple[list[str], list[int]]:
    """Return the tokens in their ASCII spelling, and where each starts. Pragmas are left out."""
    found = [match for match in TOKEN.finditer(text) if not match[0].startswith("{-#")]
    return [SPELLINGS.get(m[0], m[0]) for m in found], [m.start() for m in found]


def is_operator(name: str) -> bool:
    return OPERATOR.fullmatch(name) is not None


def prefix_form(name: str) -> str:
    """Return a name as it is written in a signature or an import list."""
    is_symbolic = not name[:1].isalpha() and (is_operator(name) or name[:1] == ",")
    return f"({name})" if is_symbolic else name
