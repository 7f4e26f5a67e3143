"""Works out which human language each section of a page is in."""

import re
from collections import Counter
from collections.abc import Iterator
from html import unescape

from msgspec.structs import replace
from py3langid import classify

from hayoo.common.naming import LOCALE_FOLDER, language_code
from hayoo.model.entry import ExtractedPage
from hayoo.model.kinds import SECTION

_PASSAGE = re.compile(r".{1,300}(?:\S{,20})")
_CODE = re.compile(r"<(pre|code)>.*?</\1>|<[^>]*>", re.DOTALL)
_SHORTEST_PASSAGE = 60
_MOST_PASSAGES = 40


def passage_languages(html: str) -> Iterator[str]:
    """Yield the language of stretches from all through a text, leaving code aside."""
    text = " ".join(unescape(_CODE.sub(" ", html)).split())
    passages = [p for p in _PASSAGE.findall(text) if len(p.encode()) >= _SHORTEST_PASSAGE]
    for passage in passages[:: len(passages) // _MOST_PASSAGES + 1]:
        yield language_code(classify(passage)[0])


def with_languages(extract: ExtractedPage, path: str) -> ExtractedPage:
    """Believe the page, then a folder such as `de-DE`, then the text."""
    entries, homes = list(extract.entries), list(extract.homes)
    sections = [number for number, entry in enumerate(entries) if entry.kind == SECTION]
    folders = [name for name in path.split("/")[:-1] if LOCALE_FOLDER.fullmatch(name)]
    page = language_code(homes[sections[0]][0]) or language_code(folders[-1] if folders else "")
    if not page:
        found = Counter(passage_languages(" ".join(entries[n].doc for n in sections)))
        # Technical text in any language is full of English.
        found["en"] //= 2
        page = "en" if max(found.values()) <= found["en"] else found.most_common(1)[0][0]
    for number in sections:
        homes[number] = page, ""
        if page != "en" and _is_english(entries[number].doc, page):
            homes[number] = "en", ""
            entries[number] = replace(entries[number], is_minor=True, heading_language=page)
    return replace(extract, entries=entries, homes=homes)


def _is_english(html: str, expected: str) -> bool:
    found: Counter[str] = Counter()
    for language in passage_languages(html):
        if language == expected:
            return False
        found[language] += 1
    return 2 * found["en"] > found.total()
