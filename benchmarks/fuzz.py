"""Fuzzes the parsers and whole searches with atheris, and prints what crashes or is slow.

Run it after `pip install atheris`. It exits with 1 if it finds anything.
"""

import argparse
import os
import re
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["hayoo"]):
    import hayoo
    from hayoo.answers.complete import complete
    from hayoo.answers.index import snapshot_of
    from hayoo.answers.snapshot import Snapshot
    from hayoo.index.map.facts import as_template
    from hayoo.languages import grammars
    from hayoo.model.grammar import Heading, TypeSyntaxError
    from hayoo.search.typed import ranking  # noqa: F401

    # This imports each grammar, so that it is instrumented too.
    grammars()

_ROOT = Path(__file__).resolve().parent.parent
_SLOW_SECONDS = 1.0
# Mutation seldom builds a long run by itself, so `«3text»` stands for that text 3 cubed times.
_RUN = re.compile(r"«([0-9])([^«»]{1,200})»")
_LONGEST = 12_000
_RUNS = (
    "«3(»a«3«3 list»)»",
    "«3A<»B«3«2[]»>»",
    "«3(«2a,»»a«3)->a»",
    "«9a->»a",
    "«5a »",
    "«9A.»b",
    "«9A|»b",
    "«6[»",
)
_FIELDS = ("name", "kind", "module", "parent")
_WORDS = (
    "-> => :: ( ) [ ] < > { } (# #) , ; : ? ! ~ ' \" ` | & * + - = . ... _ @ % « » «3(» «6[» «5a,» "
    "«7->a» «7a.» «3[]» forall where impl for fn Fn Self self extends new is class type as of "
    "module list Optional Union Callable Literal tuple AND OR NOT instance name: signature: "
    "package: module: kind: is: language: set: description: is:exact operator → ∀ İ ß ² 日本"
)


def _expanded(data: bytes) -> str:
    text, runs = data.decode(errors="ignore"), 1
    while runs:
        text, runs = _RUN.subn(lambda run: run[2] * int(run[1]) ** 3, text[:_LONGEST], count=1)
    return text


def _query(snapshot: Snapshot, text: str) -> None:
    with suppress(hayoo.QueryError):
        snapshot.parse(text)


def _search(snapshot: Snapshot, text: str) -> None:
    with suppress(hayoo.QueryError):
        snapshot.search(text, limit=5).as_dict(explain=True)
    with suppress(hayoo.QueryError):
        complete(snapshot, text)


def _signature(_: Snapshot, text: str) -> None:
    """The lines are a heading's text, name, kind, module, parent and owner."""
    written, name, kind, module, parent, owner, *_rest = text.split("\n") + [""] * 5
    heading = Heading(written, name or "f", kind, module, parent, owner)
    for parsers in grammars().values():
        for parse in (parsers.heading, parsers.alias):
            with suppress(TypeSyntaxError):
                for signature in parse(heading):
                    as_template(signature, "value")
        with suppress(TypeSyntaxError):
            as_template(parsers.query(written), "value")


_TARGETS = {"query": _query, "search": _search, "signature": _signature}


def _seeds(target: str, snapshot: Snapshot) -> Iterator[str]:
    frames = ("{}", "{} -> a", "type f = {}", "f(x: {}) -> int", "{} f()")
    yield from (frame.format(run) for frame in frames for run in _RUNS)
    for number, entry in enumerate(snapshot.export()):
        text = entry["signature"] or entry["declaration"] or ""
        owner = snapshot.generation.definition(number % len(snapshot.generation.importance)).owner
        if target == "signature":
            yield "\n".join([text, *(entry.get(field) or "" for field in _FIELDS), owner])
        elif number % 4 == 0:
            yield from (text, f"{entry['module']}.{entry['name']} +{entry['package']}")
    for path in (_ROOT / "benchmarks/queries").rglob("*.tsv"):
        for line in path.read_text().splitlines()[::8]:
            yield from line.split("\t")[:2]


def _noting(findings: Path, target: Callable[[str], None]) -> Callable[[bytes], None]:
    """Carry on after a finding, and keep one input for each line that fails."""
    seen = set()

    def attempt(data: bytes) -> None:
        text, started, finding = _expanded(data), time.process_time(), ""
        try:
            target(text)
        except KeyboardInterrupt:
            raise
        # A panic in tantivy is no `Exception`.
        except BaseException as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            finding = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
        if (seconds := time.process_time() - started) > _SLOW_SECONDS:
            finding = finding or f"{seconds:.0f} s"
        if finding and finding not in seen:
            seen.add(finding)
            with findings.open("a") as file:
                print(f"{finding}: {data.decode(errors='ignore')!r}", file=file)

    return attempt


def _fuzz(target: str, seconds: int, work: Path) -> None:
    snapshot = snapshot_of(hayoo.open(work / "index"))
    (corpus := work / target).mkdir()
    for number, seed in enumerate(set(_seeds(target, snapshot))):
        (corpus / str(number)).write_text(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in _WORDS.split())
    (work / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    flags = f"-max_total_time={seconds} -max_len=400 -timeout=30 -verbosity=0 -print_final_stats=1"
    places = [f"-dict={work / 'words'}", f"-artifact_prefix={os.getcwd()}/", str(corpus)]
    attempt = _noting(work / "findings", partial(_TARGETS[target], snapshot))
    atheris.Setup([sys.argv[0], *flags.split(), *places], attempt)
    atheris.Fuzz()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", choices=_TARGETS, action="append", help="(default: all)")
    parser.add_argument("--seconds", type=int, default=100, help="for each target")
    parser.add_argument("--work", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work:
        _fuzz(options.target[0], options.seconds, options.work)
    with TemporaryDirectory(prefix="hayoo-") as work:
        sources = [_ROOT / "tests/sites", _ROOT / "examples/docs"]
        command = Path(sys.executable).with_name("hayoo")
        subprocess.run([command, "index", *sources, "--index", f"{work}/index"], check=True)
        (findings := Path(work, "findings")).touch()
        has_died = False
        # libFuzzer ends its process, so each target gets its own.
        for target in options.target or _TARGETS:
            flags = [f"--target={target}", f"--seconds={options.seconds}", f"--work={work}"]
            has_died |= bool(subprocess.run([sys.executable, __file__, *flags]).returncode)
        print(findings.read_text() or "No findings.")
        return int(has_died or bool(findings.read_text()))


if __name__ == "__main__":
    sys.exit(main())
