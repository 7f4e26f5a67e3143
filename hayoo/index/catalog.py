"""Chooses which packages go into a generation, and accounts for what does not."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from hayoo.index.config import Config
from hayoo.index.parts import PackageHeader
from hayoo.index.plan import Input
from hayoo.index.sites import Site
from hayoo.index.state import FolderState, SourceState, Summary
from hayoo.naming import folder_label, version_key

_EXAMPLES = 3


def choose_sites(
    sources: list[SourceState], config: Config, parts: Path
) -> tuple[list[Site], list[Input], Summary]:
    """Keep the newest version of each package, and one copy of each of its pages."""
    skipped: Counter[str] = Counter()
    examples: dict[str, list[str]] = {}

    def skip(reason: str, count: int, example: str) -> None:
        skipped[reason] += count
        if len(examples.setdefault(reason, [])) < _EXAMPLES:
            examples[reason].append(example)

    found: list[tuple[Site, FolderState, PackageHeader]] = []
    for source in sources:
        skipped.update(source.unread)
        for folder in source.folders:
            for page in folder.skipped:
                detail = page.message.removeprefix(page.reason)
                skip(page.reason, 1, f"{folder.path}/{page.file}{detail}")
            found += [(_site(source, folder, p, config), folder, p) for p in folder.packages]

    newest: dict[tuple[str, str], tuple[int, ...]] = {}
    for site, _, _ in found:
        key = site.language, site.package
        newest[key] = max(newest.get(key, ()), version_key(site.version))
    sites, inputs = [], []
    taken: set[tuple[str, str, str]] = set()
    slugs: Counter[str] = Counter()
    for site, folder, package in sorted(found, key=lambda item: item[0].package):
        if version_key(site.version) < newest[site.language, site.package]:
            skip("page of an older version", len(package.files), f"{site.slug} in {site.folder}")
            continue
        files = [file for file in package.files if (site.language, site.package, file) not in taken]
        if copies := len(package.files) - len(files):
            skip("second copy of a page", copies, f"{site.slug} in {site.folder}")
        if files:
            taken.update((site.language, site.package, file) for file in files)
            slugs[site.slug] += 1
            suffix = f"~{slugs[site.slug]}" if slugs[site.slug] > 1 else ""
            sites.append(site._replace(slug=site.slug + suffix))
            inputs.append(Input(str(parts / folder.key), files))
    return sites, inputs, Summary(skipped=dict(+skipped), examples=examples)


def _site(source: SourceState, folder: FolderState, package: PackageHeader, config: Config) -> Site:
    metadata = folder.metadata.get(package.name, {})
    version = package.version or metadata.get("version", "")
    configured = config.packages.get(package.name)
    name = f"{package.name}-{version}" if version else package.name
    return Site(
        package=package.name,
        version=version,
        language=package.language,
        slug=re.sub(r"[^\w.+-]|^\.", "_", name),
        folder=folder.path,
        url=source.base_url and source.base_url + quote(folder.relative),
        category=configured.category if configured else metadata.get("category", ""),
        source=source.location,
        label=folder_label(Path(folder.path).parts),
    )
