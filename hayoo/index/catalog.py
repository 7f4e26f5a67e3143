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
    """Keep the newest version of each package, and that of each named source, once."""
    skipped: Counter[str] = Counter()
    examples: dict[str, list[str]] = {}

    def skip(reason: str, count: int, example: str) -> None:
        skipped[reason] += count
        if len(examples.setdefault(reason, [])) < _EXAMPLES:
            examples[reason].append(example)

    found: list[tuple[Site, FolderState, PackageHeader]] = []
    for source in sources:
        skipped.update(source.unread)
        for reason, example in source.examples.items():
            skip(reason, 0, example)
        for folder in source.folders:
            for page in folder.skipped:
                detail = page.message.removeprefix(page.reason)
                skip(
                    page.reason,
                    1,
                    f"{folder.url or folder.path + '/'}{page.file.lstrip('.')}{detail}",
                )
            kept = (package for package in folder.packages if package.name not in source.removed)
            found += [(_site(source, folder, package, config), folder, package) for package in kept]

    # For each package, its newest version in each set, and under "" that in the whole index.
    newest: dict[str, dict[str, tuple[int, ...]]] = {}
    for site, _, _ in found:
        versions = newest.setdefault(site.package, {})
        for name in ("", *site.sets):
            versions[name] = max(versions.get(name, ()), version_key(site.version))
    sites, inputs = [], []
    taken: set[tuple[str, str, str]] = set()
    slugs: Counter[str] = Counter()
    found.sort(
        key=lambda item: (
            item[0].package,
            version_key(item[0].version) < newest[item[0].package][""],
        )
    )
    for site, folder, package in found:
        holders = [
            name for name, v in newest[site.package].items() if v == version_key(site.version)
        ]
        where = f"{site.slug} in {folder.url or folder.path}"
        if not holders:
            skip("page of an older version", len(package.files), where)
            continue
        files = [file for file in package.files if (site.package, site.version, file) not in taken]
        if copies := len(package.files) - len(files):
            skip("second copy of a page", copies, where)
        if files:
            taken.update((site.package, site.version, file) for file in files)
            slugs[site.slug] += 1
            slug = site.slug + (f"~{slugs[site.slug]}" if slugs[site.slug] > 1 else "")
            sites.append(
                site._replace(
                    slug=slug, sets=sorted(filter(None, holders)), is_current="" in holders
                )
            )
            inputs.append(Input(str(parts / folder.key), files))
    return sites, inputs, Summary(skipped=dict(+skipped), examples=examples)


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
