"""Turns a hit into markup. All text is escaped here, except docs, which a build has sanitised."""

import re
from collections.abc import Callable, Iterable
from html import unescape

from markupsafe import Markup, escape

from hayoo.search.hits import Hit
from hayoo.search.query import Word
from hayoo.search.text import Context
from hayoo.signatures.lexer import TOKEN, is_operator, prefix_form

_KEYWORDS = {
    "class",
    "data",
    "family",
    "forall",
    "instance",
    "module",
    "newtype",
    "package",
    "pattern",
    "type",
}
_LINK = re.compile(r'<a href="([^"]*)">')
_HEADING = re.compile(r"<(/?)h\d>")
_WORD = re.compile(r"\w+(?:'\w+)*")
_SNIPPET_WORDS = 32


def declaration(hit: Hit) -> Markup:
    """Return the heading, with the name linked to the hit and each type to its definition."""
    text, record = hit.declaration, hit._record
    shift = 0 if record.declaration else len(text) - len(record.signature)
    targets = {shift + start: (length, href) for start, length, href in record.links}
    name_start = hit._name_start()
    pieces, position = [], 0
    for token in TOKEN.finditer(text):
        start, end = token.span()
        if start < position:
            continue
        if start <= name_start < end:
            start, end = name_start, name_start + len(hit.name)
            piece = Markup('<a class="name" href="{}">{}</a>').format(hit.url, hit.name)
        elif start in targets and (url := hit._locator.link(record.page, targets[start][1])):
            end = start + targets[start][0]
            piece = Markup('<a class="type" href="{}">{}</a>').format(url, text[start:end])
        elif style := _style(token[0], is_heading=start < name_start):
            piece = Markup('<span class="{}">{}</span>').format(style, token[0])
        else:
            continue
        pieces += [escape(text[position:start]), piece]
        position = end
    return Markup().join([*pieces, escape(text[position:])])


def _style(token: str, is_heading: bool) -> str:
    if token == "forall" or (is_heading and token in _KEYWORDS):
        return "keyword"
    return "type" if token[0].isupper() else "symbol" if is_operator(token) else ""


def documentation(hit: Hit) -> Markup:
    def mend(link: re.Match[str]) -> str:
        url = hit._locator.link(hit._record.page, unescape(link[1]))
        return Markup('<a href="{}">').format(url) if url else "<a>"

    # The docs' own headings would break the outline of the page.
    html = _HEADING.sub(lambda tag: "</b></p>" if tag[1] else "<p><b>", hit.doc)
    return Markup(_LINK.sub(mend, html))


def word_test(words: Iterable[Word], prose: Context) -> Callable[[str], bool]:
    """Return a test for whether a word of some text is one that the query asked for."""
    texts = [word.text for word in words]
    stems = {stem for text in texts for stem in prose.analyzer.terms(text)}
    starts = tuple(text.lower() for text in texts if len(text) > 2 and prose.analyzer.terms(text))
    return lambda word: (
        bool(stems)
        and (word.lower().startswith(starts) or not stems.isdisjoint(prose.analyzer.terms(word)))
    )


def snippet(hit: Hit, is_asked: Callable[[str], bool]) -> Markup:
    """Return the summary or, if it shows less of why the hit was found, a stretch of its text."""
    best = hit.summary
    if not is_asked(hit.name):
        for text in hit._previews().values():
            best = max(best, _densest(text, is_asked), key=lambda t: _variety(t, is_asked))
    pieces, position = [], 0
    for word in _WORD.finditer(best):
        if is_asked(word[0]):
            pieces += [
                escape(best[position : word.start()]),
                Markup("<mark>{}</mark>").format(word[0]),
            ]
            position = word.end()
    return Markup().join([*pieces, escape(best[position:])])


def _variety(text: str, is_asked: Callable[[str], bool]) -> int:
    return len({word.lower()[:4] for word in _WORD.findall(text) if is_asked(word)})


def _densest(text: str, is_asked: Callable[[str], bool]) -> str:
    words = text.split()
    asked = [n for n, word in enumerate(words) if any(map(is_asked, _WORD.findall(word)))]
    if not asked:
        return ""
    lead = _SNIPPET_WORDS // 4
    stretches = [(max(n - lead, 0), max(n - lead, 0) + _SNIPPET_WORDS) for n in asked[:8]]
    start, end = max(stretches, key=lambda s: _variety(" ".join(words[s[0] : s[1]]), is_asked))
    return "… " * (start > 0) + " ".join(words[start:end]) + " …" * (end < len(words))


def import_line(hit: Hit) -> str:
    if not hit.module:
        return ""
    name, parent = prefix_form(hit.name), hit._record.parent
    if hit.kind == "module":
        return f"import {hit.module}"
    if hit.kind == "instance":
        name = ""
    elif hit.kind == "constructor" and parent:
        name = f"{prefix_form(parent)} ({name})"
    elif hit.kind in ("pattern", "constructor"):
        name = f"pattern {name}"
    elif not hit.signature and is_operator(hit.name):
        name = f"type {name}"
    return f"import {hit.module} ({name})"
