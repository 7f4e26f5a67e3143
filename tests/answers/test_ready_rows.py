import json
from string import ascii_lowercase

import pytest
from projects import install
from support import ROOT, SAMPLE

import hayoo
from hayoo.answers import hoogle
from hayoo.answers.index import snapshot_of
from hayoo.index.format.hoogle_rows import SEPARATOR

QUERIES = [
    *ascii_lowercase,
    *("", "<+>", "is:module", "instance Container", "Measure.weigh", "w +supper", "_ -> Grams"),
    *(f"language:{name}" for name in ("haskell", "rust", "python", "en")),
]
DOCS_ROOT = 'http://localhost/a"b\\/docs/'


@pytest.mark.parametrize("base_url", [None, "https://docs.example/all/"])
def test_joined_rows_equal_those_written_from_hits(tmp_path, monkeypatch, base_url):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    project = install(tmp_path / "project", "kitchen", "1.0", 'def steep(leaves): "Wait.\\tThen."')
    (tmp_path / "jam.md").write_text("# Jam\n\nBoil it.\n")
    hayoo.build([project, tmp_path / "jam.md"], tmp_path / "index")
    hayoo.build(
        [SAMPLE, ROOT / "tests/sites/rustdoc/lookup"], tmp_path / "index", base_url=base_url
    )
    snapshot = snapshot_of(hayoo.open(tmp_path / "index"))
    records = snapshot.generation.engine.records(range(len(snapshot.generation.importance)))
    assert {SEPARATOR in record for record in records} == {False, True}
    for query in QUERIES:
        hits = hoogle.search(snapshot, query, 0, 200, DOCS_ROOT)
        rows = hoogle.shown_hits(snapshot, query, 0, 200, snapshot.row_writer(DOCS_ROOT).rows)
        assert [(row.language, json.loads(row.json)) for row in rows] == [
            (hit.language, hoogle.row(hit, True, True)) for hit in hits
        ]
        assert hits or len(query) == 1, query
