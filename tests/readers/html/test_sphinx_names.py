"""The names that Sphinx's pages give must be ones that Python has."""

import pytest
from extracts import extractor
from support import ROOT

from hayoo.index.config import resolve_config
from hayoo.languages import language
from hayoo.model.reader import RawPage
from hayoo.readers.entries import read_document
from hayoo.readers.html.chain import recognise

SITE = ROOT / "tests" / "sites" / "sphinx" / "names"
PYTHON = language("python")


@pytest.fixture(scope="module")
def entries():
    pages = map(extractor("sphinx"), sorted(SITE.rglob("*.html")))
    pairs = (pair for page in pages for pair in zip(page.entries, page.homes, strict=True))
    return {
        module if entry.kind == "module" else PYTHON.qualified_name(entry, module): (entry, module)
        for entry, (_, module) in pairs
    }


@pytest.mark.parametrize(
    ("name", "module", "line"),
    [
        ("builtins.shout", "builtins", ""),
        ("builtins.text.cut", "builtins", ""),
        ("builtins.text.fold", "builtins", ""),
        ("builtins.text.__size__", "builtins", ""),
        ("CELLAR_DEPTH", "", ""),
        ("holder.__iter__", "", ""),
        ("cellar.Cask.lid.lift", "cellar", "from cellar import Cask"),
        ("cellar.Cask.roll", "cellar", "from cellar import Cask"),
        ("cellar.state.depth", "cellar.state", "from cellar.state import depth"),
        ("cellar.stock.all", "cellar", "from cellar import stock"),
        ("cellar.cellar.sweep", "cellar", "from cellar import cellar"),
        ("cellar.door.shut", "cellar", "import cellar"),
        ("cellar.door.width", "cellar", "import cellar"),
        ("cellar.Stairs.climb", "cellar", "import cellar"),
        ("cellar.LAMP_*", "cellar", "import cellar"),
        ("_drains.flush", "_drains", "from _drains import flush"),
        ("tables.Column.text.upper", "tables", "from tables import Column"),
        ("tables.steps.Day", "tables.steps", "from tables.steps import Day"),
    ],
)
def test_modules_and_import_lines(entries, name, module, line):
    assert (entries[name][1], PYTHON.import_line(*entries[name])) == (module, line)


def test_no_title_or_label_is_a_module(entries):
    modules = {name for name, (entry, _) in entries.items() if entry.kind == "module"}
    assert modules == {"cellar", "racks", "_drains", "vats", "old", "new", "steady"}


def test_another_project_has_no_built_ins():
    path = SITE / "library" / "basics.html"
    content = path.read_bytes().replace(b"Python 3.0", b"Larder 3.0")
    chain = recognise(content, resolve_config({}).chains)
    assert {*read_document(chain.run(RawPage(str(path), content))).homes} == {("python", "")}


@pytest.mark.parametrize(
    ("name", "bases"),
    [
        ("racks.WineRack", ["Rack", "Labelled"]),
        ("cellar.Keg", ["Cask", "racks.Labelled"]),
        ("cellar.Tun", ["Cask"]),
        ("cellar.Tap", []),
    ],
)
def test_bases(entries, name, bases):
    assert [base[:2] for base in entries[name][0].bases] == [("inherited from", b) for b in bases]


@pytest.mark.parametrize(
    ("name", "since", "deprecated"),
    [("old", "", "Deprecated since version 2.1: Use new."), ("new", "2.0", ""), ("steady", "", "")],
)
def test_a_module_has_only_its_own_versions(entries, name, since, deprecated):
    assert (entries[name][0].since, entries[name][0].deprecated) == (since, deprecated)
