"""Writes the TeX of complexity notes as text, since search results load no MathJax."""

import re

from hayoo.model.reader import Element
from hayoo.readers.html.steps import Selecting

_SYMBOLS = {
    "cdot": "·",
    "times": "×",
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "neq": "≠",
    "Theta": "Θ",
    "Omega": "Ω",
    "infty": "∞",
    "pi": "π",
    "to": "→",
    "in": "∈",
    "log": "log",
    "min": "min",
    "max": "max",
    "ln": "ln",
    **dict.fromkeys(["left", "right", "bigl", "bigr", "big"], ""),
}


class PlainMath(Selecting, tag="plain-math", frozen=True):
    def apply(self, tree: Element) -> Element:
        for element in self.selected(tree):
            text = re.sub(r"^\s*\\[(\[]|\\[)\]]\s*$", "", element.text or "")
            text = re.sub(r"\\(?:math[a-z]+|text[a-z]*|operatorname)\{([^{}]*)\}", r"\1", text)
            text = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", text)
            text = re.sub(r"\\([A-Za-z]+)", lambda match: _SYMBOLS.get(match[1], match[0]), text)
            element.text = re.sub(r"\\[,;: ]", " ", text).strip()
        return tree
