"""Names for packages, versions, pages, paths, locales and ages."""

import re
from collections.abc import Iterable

from hayoo.common.patterns import lazy

# These say what a folder holds, not whose it is.
_GENERIC = {
    *("", ".", "..", "/", "api", "apidocs", "build", "_build", "dist", "doc", "_doc", "docs"),
    *("haddock", "html", "_html", "javadoc", "libref", "reference", "site", "src", "target"),
    *("documentation", "doxygen", "generated", "out", "output", "public", "share", "typedoc"),
    *("latest", "stable"),
}
# The name of a page whose URL ends in a slash.
FOLDER_PAGE = "."
# Of a link from one entry of source code to another.
ENTRY_SCHEME = "entry"
# `de-DE`, or one of the bare codes that are unlikely to mean anything else.
LOCALE_FOLDER = lazy(r"[a-z]{2}[-_][A-Z]{2}|ar|de|en|es|fa|fr|ja|ko|nl|pt|ru|tr|ur|zh")
# Hosts of docs put one of these below the language, as in `en/1.4/`.
_EDITION_FOLDER = lazy(r"v?\d[\d.x]*|dev|main|master")
_NEEDS_NO_QUOTING = lazy(r"[\w.:/-]*", re.ASCII)
# Only these tell the rest of a version from a hash, a component or a word such as `docs`.
_STAGE = (
    r"(?:alpha|beta|canary|cr|dev|final|ga|incubating|m|milestone|next|nightly|post|pre|preview|rc"
    r"|release|snapshot|sp)(?:[.-]?\d+)?(?:\.\d+)*|[ab]\d\d?|ea"
)
_VERSION = rf"\d+(?:\.\d+)+(?:[a-z]+\d*)?(?:[-.~](?:{_STAGE}))*(?:\+[\w.]+)?"
_VERSIONED = lazy(rf"(.+?)-({_VERSION}|\d+$)(?:-[\w.-]+)?", re.IGNORECASE)


def folder_label(parts: Iterable[str]) -> str:
    """Return the last telling part of a path: `lens-5.0` for `/x/lens-5.0/doc/html`."""
    telling: list[str] = []
    for part in parts:
        if telling and LOCALE_FOLDER.fullmatch(telling[-1]) and _EDITION_FOLDER.fullmatch(part):
            continue
        if part.lower() not in _GENERIC:
            telling.append(part)
    names = (part for part in reversed(telling) if not LOCALE_FOLDER.fullmatch(part))
    return next(names, "").removesuffix(".html")


def split_version(label: str) -> tuple[str, str]:
    """Split `shop-2.0-rc.1` or `base-4.19.1.0-cbb2` into a name and a version, if it has one."""
    match = _VERSIONED.fullmatch(label)
    return (match[1], match[2]) if match else (label, "")


def version_key(version: str) -> tuple[int, ...]:
    """Return a version's numbers. They order only versions that have nothing else."""
    return tuple(int(number[:18]) for number in re.findall(r"[0-9]+", version))


def is_version(version: str, written: str) -> bool:
    """Numbers name a release with all that belongs to it. `2.0rc1` names only itself."""
    if re.fullmatch(r"[\d.]+", written):
        return is_release(version, version_key(written))
    found, wanted = (re.findall(r"\d+|[a-z]+", each.lower()) for each in (version, written))
    return found == wanted


def is_release(version: str, wanted: tuple[int, ...]) -> bool:
    """Both `1.5` and `1.5.3` are the release 1.5. So is `1.5` the release 1.5.0."""
    return bool(version) and (*version_key(version), *[0] * len(wanted))[: len(wanted)] == wanted


def has_stray_bytes(name: str) -> bool:
    """Python keeps the bytes of a name that are not UTF-8 as surrogates, which cannot be stored."""
    return any("\ud800" <= character <= "\udfff" for character in name)


def age(seconds: float) -> str:
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' * (count > 1)} ago"
    return "just now"


def quoted(text: str, safe: str = "/:") -> str:
    if _NEEDS_NO_QUOTING.fullmatch(text):
        return text
    # Most searches need it for nothing, and it is slow to import.
    from urllib.parse import quote

    return quote(text, safe)


def fragment(anchor: str) -> str:
    return anchor and f"#{quoted(anchor, ':%=(),/')}"


def page_address(path: str, is_fetched: bool) -> str:
    """Return a page's path for a URL. A fetched one may be a folder's own, or have a query."""
    name, mark, query = path.partition("?") if is_fetched else (path, "", "")
    return quoted(name[:-1] if f"/{name}".endswith(f"/{FOLDER_PAGE}") else name) + mark + query


def dotted(path: str) -> str:
    """Spell `Vec::push` and `String#format` as `os.path` is spelt."""
    return path.replace("::", ".").replace("#", ".")


def language_code(tag: str) -> str:
    """Return `pt` for `pt-BR`, and nothing for what is no tag of a human language."""
    found = re.match(r"\s*([a-z]{2,3})(?![a-z])", tag.lower())
    return {"nb": "no", "nn": "no"}.get(found[1], found[1]) if found else ""
