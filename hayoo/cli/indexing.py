"""`hayoo index`."""

import sys
from argparse import Namespace
from typing import Any

from tqdm import tqdm

from hayoo.cli.searching import printable
from hayoo.index.build import Progress, Request, build_index
from hayoo.index.state import Summary


class _Bar(Progress):
    def __init__(self) -> None:
        self._bar: tqdm[Any] | None = None

    def stage(self, name: str, total_bytes: int = 0) -> None:
        self.close()
        if total_bytes:
            # In a log file, each redraw is another line.
            pause = 0.2 if sys.stderr.isatty() else 15
            self._bar = tqdm(
                desc=name, total=total_bytes, unit="B", unit_scale=True, mininterval=pause
            )
        else:
            print(f"{name}...", file=sys.stderr)

    def advance(self, done_bytes: int) -> None:
        if self._bar is not None:
            self._bar.update(done_bytes)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def index(options: Namespace) -> None:
    # Its watchdog thread would be running when the workers fork.
    tqdm.monitor_interval = 0
    request = Request(options.sources, options.base_url, options.config, options.jobs)
    bar = _Bar()
    try:
        summary = build_index(options.index, request, bar)
    finally:
        bar.close()
    outcome = "Indexed" if summary.changed else "Nothing changed:"
    print(f"{outcome} {describe_counts(summary)} in {summary.seconds:.1f} s.", file=sys.stderr)
    for line in describe_skips(summary):
        print(line, file=sys.stderr)


def describe_counts(summary: Summary) -> str:
    def counted(plural: str, singular: str) -> str:
        count = summary.counts[plural]
        return f"{count:,} {singular if count == 1 else plural}"

    return (
        f"{counted('entries', 'entry')} ({summary.counts['definitions']:,} distinct) from "
        f"{counted('modules', 'module')} of {counted('packages', 'package')}"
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
