"""Keeps code, and English, in order among text that runs from right to left.

`dir="auto"` goes by the first letter, and technical Arabic often starts with a Latin one.
"""

import re
from collections.abc import Callable
from html import unescape

from markupsafe import Markup, escape

from hayoo.index.format import doctext

_LANGUAGES = ("ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi")
_LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LATIN_WORD = re.compile(r"\(?[A-Za-z]+[).,:;!?]*")
# Such languages borrow many terms, so one word of their own outweighs this many Latin ones.
_BORROWED_WORDS = 3

# A bracket or a quote is part of a token only together with its partner.
_TOKEN = (
    r"""(?:[!#-&*-;=?-Z\\^-z|~À-ɏ]|\b'\b|\([ -'*-~]*\)|\[[ -Z^-~]*\]|<[!-;=?-~]*>|\{[ -z]*\})+"""
)
_LATIN_RUN = re.compile(
    rf"(?![,:;!?])(?=[!-~]{{0,20}}?[A-Za-z]){_TOKEN}(?: {_TOKEN})*(?<![ .,:;!?])"
)

_BLOCK_TAG = re.compile(
    r"(</?(?:blockquote|d[dlt]|li|[ou]l|p|pre|t(?:able|body|head|[dhr]))\b[^>]*>)"
)
_CODE_TAG = re.compile(r"<(code|pre|tt)>")
_CODE_OR_LINK = re.compile(r"<(code|tt|a)\b.*?</\1>", re.DOTALL)
_CODE_OR_TAG = re.compile(r"(<code\b.*?</code>|<tt\b.*?</tt>|<[^>]*>)", re.DOTALL)


def direction(text: str, language: str) -> str:
    """Go by the words, since a translation may leave a paragraph in English."""
    words = text.split()
    own = sum(bool(_LETTER.search(word)) for word in words)
    latin = sum(bool(_LATIN_WORD.fullmatch(word)) for word in words)
    if language in _LANGUAGES:
        return "rtl" if own * _BORROWED_WORDS >= latin else "ltr"
    return "rtl" if own > latin else "ltr"


def isolated(text: str, render: Callable[[str], Markup] = escape) -> Markup:
    """Render plain text so that `/etc/passwd` and `-i` keep their punctuation where it is."""
    pieces, position = [], 0
    for run in _LATIN_RUN.finditer(text):
        # A run with a letter at each end is in order as it is.
        if not (run[0][0].isalpha() and run[0][-1].isalnum()):
            inner = Markup('<bdi dir="ltr">{}</bdi>').format(render(run[0]))
            pieces += [render(text[position : run.start()]), inner]
            position = run.end()
    return Markup().join([*pieces, render(text[position:])])


def directed(html: str, language: str) -> str:
    """Give each block of sanitised docs its own direction, and all code left to right."""
    if language not in _LANGUAGES and not _LETTER.search(html):
        return html
    pieces = ["", *_BLOCK_TAG.split(_CODE_TAG.sub(r'<\1 dir="ltr">', html))]
    blocks = zip(pieces[::2], pieces[1::2], strict=True)
    return "".join(_block(tag, inline, language) for tag, inline in blocks)


def _block(tag: str, inline: str, language: str) -> str:
    if tag.startswith("<pre") or not doctext.plain(inline):
        return tag + inline
    # A link's text is often the translated heading of another section.
    prose = doctext.plain(_CODE_OR_LINK.sub(" ", inline))
    way = direction(prose if re.search(r"\w", prose) else doctext.plain(inline), language)
    if way == "rtl":
        pieces = _CODE_OR_TAG.split(inline)
        pieces[::2] = [isolated(unescape(text)) for text in pieces[::2]]
        inline = "".join(pieces)
    if tag and not tag.startswith("</"):
        return f'{tag[:-1]} dir="{way}">{inline}'
    return f'{tag}<div dir="{way}">{inline}</div>'
