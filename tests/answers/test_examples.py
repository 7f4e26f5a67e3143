"""The examples on the start page and in the help."""

import gc
import weakref

import pytest
from support import ROOT, SAMPLE

import hayoo
from hayoo.answers import examples
from hayoo.answers.snapshot import Snapshot
from hayoo.index.format.generation import open_generation
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

SITES = ROOT / "tests" / "sites"


@pytest.mark.parametrize(
    ("source", "shown", "left_out"),
    [
        (SAMPLE, ["instance ", "-> ", "since:", "is:deprecated", "category:"], ["new "]),
        (SITES / "javadoc/17", ["#", "new Shelf()", "import larder.", ", "], ["instance "]),
        (SITES / "rustdoc/1.95", ["::", "use larder::", " -> "], ["instance ", "new S"]),
        (SITES / "sphinx/lookup", ["import", "tables."], ["instance ", "new "]),
        (SITES / "typedoc/0.28", [" -> "], ["instance "]),
        (SITES / "odoc/3.2", [" -> "], ["instance "]),
        (SITES / "doxygen-members/1.9.4", ["signature:"], [" -> "]),
    ],
)
def test_each_example_finds_something_and_suits_the_index(tmp_path, source, shown, left_out):
    hayoo.build(source, tmp_path / "index", jobs=1)
    snapshot = Snapshot(open_generation(str(tmp_path / "index")))
    rows = [row for section in examples.syntax(snapshot).values() for row in section]
    queries = [query for row in rows for query in row.queries]
    queries += [offer.query for offer in examples.examples(snapshot)]
    assert len(queries) > 20
    assert [query for query in queries if not snapshot.search(query)] == []
    assert [form for form in shown + left_out if any(form in q for q in queries)] == shown


def test_an_index_of_prose_gets_examples_of_words(tmp_path):
    (docs := tmp_path / "guide").mkdir()
    (docs / "index.html").write_text(
        '<html lang="en"><title>Guide</title><h1>Keeping winter apples</h1>'
        "<p>Wrap each apple in paper, and lay them on a rack in a cool and dark cellar.</p>"
    )
    hayoo.build(docs, tmp_path / "index", prose=True, jobs=1)
    snapshot = Snapshot(open_generation(str(tmp_path / "index")))
    assert "keeping winter apples" in [offer.query for offer in examples.examples(snapshot)]
    assert "Words" in examples.syntax(snapshot)
    assert "Types" not in examples.syntax(snapshot)


def test_examples_are_drawn_once_and_let_an_old_snapshot_go(tmp_path, monkeypatch):
    hayoo.build(SAMPLE / "supper", tmp_path / "index", jobs=1)
    app = create_app(Settings(str(tmp_path / "index")))
    client = app.test_client()
    first, _ = (client.get(path).text for path in ("/help", "/"))
    with monkeypatch.context() as patch:
        patch.delattr(examples, "syntax")
        assert client.get("/help").text == first
    old = weakref.ref(app.extensions["hayoo"].snapshot())
    hayoo.build(SAMPLE, tmp_path / "index", jobs=1)
    assert "+larder" in client.get("/help").text
    gc.collect()
    assert old() is None
