"""The symbols that operators are made of, and the other ways in which people write them."""

from hayoo.common.patterns import lazy

# The ASCII symbols, then Unicode's arrows, mathematical operators and other symbols.
SYMBOL = r"[-!#$%&*+./<=>?@\\^|~:¡-§©¬®-±¶-¸¿×÷†-‧‰-⁞←-⟥⟰-⦂⦙-⯿]"
# Each of these is a token by itself, even where more symbols follow.
UNICODE_SIGN = r"[→⇒∷∀⊸⟶⟹↦➔➜]|[–—−]>"
# The length of a string. With no bound, each quote that is never closed would be read to the end.
UP_TO = "{0,500}"
SPELLINGS = {
    **dict.fromkeys(["→", "⟶", "↦", "➔", "➜", "⊸", "–>", "—>", "−>"], "->"),
    **dict.fromkeys("⇒⟹", "=>"),
    "∷": "::",
    "∀": "forall",
    "★": "*",
    "…": "...",
}
_OPERATOR = lazy(f"{SYMBOL}+")


def is_operator(name: str) -> bool:
    return _OPERATOR.fullmatch(name) is not None
