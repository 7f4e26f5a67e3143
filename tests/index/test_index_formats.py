"""An index in each released format. Never regenerate one: add another.

Each was built from `examples/docs`, some of `tests/sites` and a German page, copied to /srv/docs,
with a custom context and the source's name `stack`.
"""

import json
import shutil

import pytest
from support import ROOT, names, run

import hayoo
from hayoo.answers.index import snapshot_of
from hayoo.index.format.integrity import list_files
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

ANSWERS = {
    "declut": "Larder.declutter",
    "remove duplicates from a list": "Larder.declutter",
    "[Item] -> Grams": "Larder.totalWeight",
    "instance Monoid Label": "Monoid Label",
    "Shelf#fetch": "larder.Shelf#fetch",
    "&str -> Option<u32>": "larder::parse_grams",
    "string -> int option": "Larder.parse_grams",
    "kühle Keller": "Lagerung",
    "heading:Shelf language:rust kind:struct": "larder::Shelf",
    "cook set:stack": "Supper.cook",
}


@pytest.fixture(params=["index-1"])
def stored(request, tmp_path):
    return shutil.copytree(ROOT / "tests/formats" / request.param, tmp_path / "index")


def first_hits(folder):
    index = hayoo.open(folder)
    return {query: index.search(query)[0].qualified_name for query in ANSWERS}


def test_it_answers_and_is_whole(stored):
    assert first_hits(stored) == ANSWERS
    assert len(list(snapshot_of(hayoo.open(stored)).export())) == 168
    status = run("status", "--index", stored)
    assert (status.returncode, "/srv/docs (set:stack)" in status.stdout) == (0, True)
    client = create_app(Settings(str(stored))).test_client()
    assert {client.get(path).status_code for path in ("/", "/?q=fetch", "/packages")} == {200}


def test_it_takes_a_new_source_and_keeps_the_old_which_is_gone(stored):
    hayoo.build(ROOT / "tests/sites/sphinx/alabaster", stored)
    assert first_hits(stored) == ANSWERS
    assert names(hayoo.open(stored).search("shelf_count")) == ["shelf_count"]


@pytest.mark.parametrize(
    "path", [("words",), ("words", "acronym"), ("types", "general"), ("synonyms",), ("aliases",)]
)
def test_a_key_that_its_ranking_lacks_takes_the_default(stored, path):
    (generation,) = stored.glob("generations/*")
    settings = json.loads((generation / "settings.json").read_text())
    table = settings["ranking"] if len(path) == 1 else settings["ranking"][path[0]]
    del table[path[-1]]
    (generation / "settings.json").write_text(json.dumps(settings))
    (generation / "files.json").unlink()
    list_files(str(generation))
    assert first_hits(stored) == ANSWERS
