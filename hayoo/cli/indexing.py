"""`hayoo init`, `hayoo index` and `hayoo remove`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from hayoo.cli.searching import printable
from hayoo.common.errors import HayooError, SourceError
from hayoo.index import build, watch
from hayoo.index.format.store import project_index
from hayoo.index.progress import Progress
from hayoo.index.selection import Request
from hayoo.index.state import Departure, Summary
from hayoo.sources.projects import project_around
from hayoo.sources.rules import INSTALLED, Source

if TYPE_CHECKING:
    from hayoo.index.solr.publish import Target


class _Bar(Progress):
    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None
        # Its watchdog thread would be running when the workers fork.
        tqdm.monitor_interval = 0

    def stage(self, name: str, total: int = 0, unit: str = "") -> None:
        self.close()
        if unit:
            # In a log file, each redraw is another line.
            pause = 0.2 if sys.stderr.isatty() else 15
            self._bar = tqdm(
                desc=name, total=total, unit=unit, unit_scale=unit == "B", mininterval=pause
            )
        else:
            print(f"{name}...", file=sys.stderr)

    def advance(self, amount: int) -> None:
        if self._bar is not None:
            self._bar.update(amount)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def source_rules(options: Namespace) -> dict[str, Any]:
    given = vars(options)
    return {key: given[key] for key in Source.__struct_fields__ if given.get(key) is not None}


def init(options: Namespace) -> None:
    try:
        project = str(project_around())
    except SourceError:
        if not options.python:
            raise
        project = os.getcwd()
    chosen = options.index or os.environ.get("HAYOO_INDEX")
    options.index = chosen or project_index(project)
    options.sources.insert(0, project)
    print(printable(f"Indexing {project} into {options.index}"), file=sys.stderr)
    index(options)


def index(options: Namespace) -> None:
    sources, rules = options.sources + [INSTALLED] * options.installed, source_rules(options)
    if sources == [INSTALLED]:
        rules.setdefault("name", "installed")
    request = Request(sources, rules, options.config, options.jobs, options.scheduler)
    request = request._replace(
        allows_loss=options.allow_loss,
        max_shrink=options.max_shrink,
        may_build=options.build,
        meaning=options.meaning,
        solr=_solr_target(options),
    )
    _build(options.index, request)
    if options.watch:
        _watch(options.index, request)


def _solr_target(options: Namespace) -> "Target | None":
    if options.solr is None:
        if options.shards or options.replicas:
            raise HayooError("--shards and --replicas are for publishing with --solr URL.")
        return None
    from hayoo.index.solr.publish import Target

    return Target(options.solr, options.shards, options.replicas)


def _watch(index: str, first: Request) -> None:
    print("Watching for changes. Ctrl-C stops it.", file=sys.stderr)
    for changed in watch.changes(index):
        request = first._replace(
            sources=changed, rules={}, config=None, allows_loss=False, meaning=None
        )
        try:
            _build(index, request, is_brief=True)
        except HayooError as error:
            warn([str(error)])


def _build(index: str, request: Request, is_brief: bool = False) -> None:
    with closing(_Bar()) as bar:
        summary = build.build_index(index, request, Progress() if is_brief else bar)
    outcome = "Indexed" if summary.changed else "Nothing changed:"
    print(f"{outcome} {describe_counts(summary)} in {summary.seconds:.1f} s.", file=sys.stderr)
    for line in describe_skips(summary):
        print(line, file=sys.stderr)
    for departure in summary.departed:
        print(f"Gone from the index: {describe_departure(departure)}.", file=sys.stderr)
    if summary.published:
        print(summary.published, file=sys.stderr)
    warn(summary.warnings)
    if summary.unpublished:
        raise HayooError(summary.unpublished)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def remove(options: Namespace) -> None:
    with closing(_Bar()) as bar:
        summary = build.remove(options.index, options.what, bar)
    left = describe_counts(summary) if summary.counts else "nothing"
    print(f"Removed {options.what}. That leaves {left}.", file=sys.stderr)
    for departure in summary.departed:
        print(f"Gone from the index: {describe_departure(departure)}.", file=sys.stderr)
    namesakes = [each.language for each in summary.departed if each.package == options.what]
    if len(namesakes) > 1:
        one = f"{namesakes[0]}:{options.what}"
        warn([f"That name was in {len(namesakes)} languages. `hayoo remove {one}` takes just one."])


def describe_departure(departure: Departure) -> str:
    name = printable(f"{departure.package} {departure.version}".strip())
    entries = f"{departure.entries:,} {'entry' if departure.entries == 1 else 'entries'}"
    return f"{name} ({departure.language}), with {entries}"


def describe_counts(summary: Summary) -> str:
    def counted(plural: str, singular: str) -> str:
        count = summary.counts[plural]
        return f"{count:,} {singular if count == 1 else plural}"

    modules = f"{counted('modules', 'module')} of " * bool(summary.counts["modules"])
    return (
        f"{counted('entries', 'entry')} ({summary.counts['definitions']:,} distinct) from "
        f"{modules}{counted('packages', 'package')}"
    )


def describe_skips(summary: Summary) -> list[str]:
    lines = []
    for reason, count in sorted(summary.skipped.items(), key=lambda item: -item[1]):
        lines.append(f"Skipped {count:,}: {reason}")
        lines += [f"    {printable(example)}" for example in summary.examples.get(reason, [])]
    if unparsed := summary.counts["unparsed signatures"]:
        total = summary.counts["signatures"]
        lines.append(f"{unparsed:,} of {total:,} signatures did not parse. Names still find them.")
    return lines
