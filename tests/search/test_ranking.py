"""Judged queries on real docs, and a check that each ranking signal matters to one of them."""

import pytest
import signals
from support import missing

import hayoo

pytestmark = pytest.mark.slow

# Ranking may well improve, so a known miss that passes is no failure.
KNOWN_MISS = pytest.mark.xfail(reason="a known miss", raises=AssertionError, strict=False)
ROWS = [
    pytest.param(row, id=row.query, marks=[KNOWN_MISS] if row.is_known_miss else [])
    for row in signals.judgements()
]
# Each of the others costs a rebuild, so only benchmarks/signals.py switches them off.
GUARDED = [
    signal
    for signal in signals.signals()
    if signal.name not in signals.SHOWN_ELSEWHERE and not signal.needs_build
]


@pytest.fixture(scope="module")
def docs_folder(tmp_path_factory):
    for package, docs in signals.DEBIAN_PACKAGES.items():
        if not docs.is_dir():
            missing(package)
    folder = tmp_path_factory.mktemp("ranking") / "index"
    signals.build(folder)
    return folder


@pytest.fixture(scope="module")
def docs_index(docs_folder):
    return hayoo.open(docs_folder)


@pytest.fixture(scope="module")
def failures_without(docs_folder):
    return {signal.name: rows for signal, rows in signals.survey(docs_folder, GUARDED, jobs=2)}


@pytest.mark.parametrize("row", ROWS)
def test_a_right_answer_comes_early(docs_index, row):
    found = [hit.qualified_name for hit in docs_index.search(row.query, limit=row.top)]
    assert row.holds(docs_index), f"wanted {row.answers} ahead of {row.worse}, and got {found}"


@pytest.mark.parametrize("name", [signal.name for signal in GUARDED])
def test_switching_off_a_signal_fails_a_query(failures_without, name):
    assert failures_without[name], f"add a row that needs {name}, or remove the signal"


def test_the_suite_names_only_signals_that_exist():
    named = {row.signal for row in signals.judgements() if row.signal} | signals.SHOWN_ELSEWHERE
    assert named <= {signal.name for signal in signals.signals()}
