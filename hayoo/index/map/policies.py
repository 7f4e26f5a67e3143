"""Page policies: each scores a page from 0 to 1, to exclude it or to move its rank."""

import re
import time
from collections.abc import Iterator
from typing import Annotated, NamedTuple

import msgspec

from hayoo.common.naming import language_code
from hayoo.common.yamlfile import Settings
from hayoo.index.format import doctext
from hayoo.index.format.analysis import fold
from hayoo.index.map.parts import Part

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Positive = Annotated[float, msgspec.Meta(gt=0)]


class _Page(NamedTuple):
    html: str
    size: int
    modified: float


class _Policy(Settings, frozen=True, kw_only=True):
    # A page that scores less is left out.
    threshold: Share = 0
    # The share of its importance that a page loses by scoring 0.
    weight: Share = 0

    def __post_init__(self) -> None:
        if not self.threshold and not self.weight:
            raise ValueError("give it a 'threshold' or a 'weight', or it has no effect.")

    def score(self, page: _Page) -> float:
        raise NotImplementedError


class LanguageShare(_Policy, frozen=True):
    wanted: Annotated[list[str], msgspec.Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        for language in self.wanted:
            if not language_code(language):
                raise ValueError(f"'{language}' is no language code. Give one such as en or de.")

    def score(self, page: _Page) -> float:
        from hayoo.readers.locales import passage_languages

        wanted = set(map(language_code, self.wanted))
        found = [language in wanted for language in passage_languages(page.html)]
        return sum(found) / len(found) if found else 1


class UnwantedWords(_Policy, frozen=True):
    # What each occurrence of a word or phrase costs.
    words: dict[str, Annotated[float, msgspec.Meta(ge=0)]]

    def score(self, page: _Page) -> float:
        text = fold(doctext.plain(page.html))
        costs = (
            cost * len(re.findall(_whole_word(" ".join(fold(word).split())), text))
            for word, cost in self.words.items()
        )
        return max(1 - sum(costs), 0)


def _whole_word(word: str) -> str:
    # Scripts from Thai on are written without spaces.
    return re.escape(word) if word[:1] >= "\u0e00" else rf"(?<!\w){re.escape(word)}(?!\w)"


class Age(_Policy, frozen=True):
    half_life_days: Positive

    def score(self, page: _Page) -> float:
        days = max(time.time() - page.modified, 0) // 86400 if page.modified else 0
        return float(0.5 ** (days / self.half_life_days))


class Size(_Policy, frozen=True):
    least_bytes: Positive = 1
    most_bytes: Positive = float("inf")

    def score(self, page: _Page) -> float:
        return min(page.size / self.least_bytes, self.most_bytes / max(page.size, 1), 1)


class Policies(Settings, frozen=True):
    language_share: LanguageShare | None = None
    unwanted_words: UnwantedWords | None = None
    age: Age | None = None
    size: Size | None = None

    def judge(self, part: Part, file: str) -> tuple[str | None, float]:
        """Return the policy that excludes a page, if any does, and the factor on its importance."""
        docs = (f"<p>{e.name}</p>{e.doc}" for each in part.pages[file] for e in each.entries)
        page, factor = _Page("".join(docs), *part.stats[file]), 1.0
        for name, policy in self.in_force():
            score = policy.score(page)
            if score < policy.threshold:
                return name, 0
            factor *= 1 - policy.weight * (1 - score)
        # Rounded, so that a day's ageing seldom calls for a new generation.
        return None, round(factor, 2)

    def in_force(self) -> Iterator[tuple[str, _Policy]]:
        return (pair for pair in msgspec.structs.asdict(self).items() if pair[1])
