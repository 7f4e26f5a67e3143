"""Chooses which packages go into a generation, and accounts for what does not."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from hayoo.index.config import Config
from hayoo.index.parts import PackageHeader
from hayoo.index.plan import Input
from hayoo.index.sites import Site
from hayoo.index.state import FolderState, SourceState, Summary
from hayoo.naming import folder_label, version_key

_EXAMPLES = 3
# A version and, for a named source's own differing build of that version, its checksum.
_Edition = tuple[tuple[int, ...], str]


class _Copy(NamedTuple):
    site: Site
    folder: FolderState
    package: PackageHeader
    edition: _Edition


def choose_sites(
    sources: list[SourceState], config: Config, parts: Path
) -> tuple[list[Site], list[Input], Summary]:
    """Keep the newest version of each package, and that of each named source, once."""
    skipped: Counter[str] = Counter()
    examples: dict[str, list[str]] = {}

    def skip(reason: str, count: int, example: str) -> None:
        skipped[reason] += count
        if len(examples.setdefault(reason, [])) < _EXAMPLES:
            examples[reason].append(example)

    found: list[_Copy] = []
    first: dict[tuple[str, str], tuple[SourceState, str]] = {}
    for source in sources:
        skipped.update(source.unread)
        for reason, example in source.examples.items():
            skip(reason, 0, example)
        for folder in source.folders:
            for page in folder.skipped:
                where = f"{folder.url or folder.path + '/'}{page.file.lstrip('.')}"
                skip(page.reason, 1, where + page.message.removeprefix(page.reason))
            for package in (p for p in folder.packages if p.name not in source.removed):
                site = _site(source, folder, package, config)
                owner, checksum = first.setdefault(site[:2], (source, package.checksum))
                is_variant = (
                    bool(site.sets) and owner is not source and checksum != package.checksum
                )
                edition = version_key(site.version), "" if not is_variant else package.checksum
                found.append(_Copy(site, folder, package, edition))

    holders = _holders(found)
    sites, inputs = [], []
    taken: set[tuple[str, _Edition, str]] = set()
    slugs: Counter[str] = Counter()
    found.sort(key=lambda c: (c.site.package, holders[c.site.package][""] != c.edition))
    for site, folder, package, edition in found:
        names = [name for name, held in holders[site.package].items() if held == edition]
        where = f"{site.slug} in {folder.url or folder.path}"
        if not names:
            skip("page of an older version", len(package.files), where)
            continue
        files = [file for file in package.files if (site.package, edition, file) not in taken]
        if copies := len(package.files) - len(files):
            skip("second copy of a page", copies, where)
        if files:
            taken.update((site.package, edition, file) for file in files)
            slugs[site.slug] += 1
            slug = site.slug + (f"~{slugs[site.slug]}" if slugs[site.slug] > 1 else "")
            sets = sorted(filter(None, names))
            sites.append(site._replace(slug=slug, sets=sets, is_current="" in names))
            inputs.append(Input(str(parts / folder.key), files))
    return sites, inputs, Summary(skipped=dict(+skipped), examples=examples)


def _holders(copies: list[_Copy]) -> dict[str, dict[str, _Edition]]:
    """For each package, return its newest edition in each set, and under "" in the whole index."""
    holders: dict[str, dict[str, _Edition]] = {}
    for site, _, _, edition in copies:
        held = holders.setdefault(site.package, {})
        for name in ("", *site.sets):
            if name not in held or edition[0] > held[name][0]:
                held[name] = edition
    return holders


def _site(source: SourceState, folder: FolderState, package: PackageHeader, config: Config) -> Site:
    base_url = source.source.base_url
    metadata = source.metadata.get(package.name, {})
    version = package.version or metadata.get("version", "")
    configured = config.packages.get(package.name)
    name = f"{package.name}-{version}" if version else package.name
    return Site(
        package=package.name,
        version=version,
        language=package.language,
        slug=re.sub(r"[^\w.+-]|^\.", "_", name),
        folder=folder.path,
        url=f"{base_url.rstrip('/')}/{quote(folder.relative)}" if base_url else folder.url,
        category=configured.category if configured else metadata.get("category", ""),
        synopsis=metadata.get("synopsis", ""),
        sets=[source.source.name.lower()] if source.source.name else [],
        is_current=True,
        label=folder_label(Path(folder.path).parts),
    )
