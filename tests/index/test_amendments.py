"""Small updates, which amend the generation before them and must equal a fresh build."""

import json
import random
import shutil
from pathlib import Path

import pytest
from projects import install, write
from support import ROOT, copy_sample, names, replace_in_pages

import hayoo
from hayoo.answers.index import snapshot_of
from hayoo.index.format.store import current_generation
from hayoo.index.publish import plan_of
from hayoo.index.reduce.plan import Plan

CLASSES = """
from typing import Protocol
class Sealable(Protocol):
    def seal(self) -> int: ...
class Box: ...
class Lid: ...
def keep(jars: list[Box], label: str, tight: Sealable) -> dict[str, int]: ...
class Jar(Box):
    "A jar."
"""
TYPES = ["Jar", "Box", "Lid", "int", "str", "list[Jar]"]
QUERIES = ["f", "plums", "Jar -> int", "Box -> Lid", "-> Box", "str ->", "f :: Jar ->", "+pantry"]


@pytest.fixture(autouse=True)
def any_index_is_amended(monkeypatch, tmp_path):
    monkeypatch.setattr("hayoo.index.reduce.carry._FEWEST_DEFINITIONS", 0)
    monkeypatch.setattr("hayoo.index.reduce.carry._MOST_CHURN", 100)
    monkeypatch.setattr("hayoo.index.reduce.amend._MOST_AMENDED", 100)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def updated(sources, index):
    """Build, and say whether that amended the index."""
    hayoo.build(sources, index, jobs=1)
    return Path(current_generation(str(index)), "amended").exists()


def contents(index, queries):
    opened = hayoo.open(index)
    snapshot = snapshot_of(opened)
    found = [opened.search(query, limit=500) for query in queries]
    settings = snapshot.generation.settings
    return (
        sorted(map(json.dumps, snapshot.export())),
        [(r.total, sorted((hit.address, hit.declaration, hit.why) for hit in r)) for r in found],
        [settings[key] for key in ("counts", "languages", "sections")],
    )


def assert_as_fresh(sources, index, queries=QUERIES):
    fresh = index.with_name("fresh")
    shutil.rmtree(fresh, ignore_errors=True)
    hayoo.build(sources, fresh, jobs=1)
    assert contents(index, queries) == contents(fresh, queries)


def test_edits_to_functions_and_methods(tmp_path, monkeypatch):
    chance, functions, index = random.Random(1), {}, tmp_path / "index"

    def edit():
        name = chance.choice(["fill", "fold", "free", "    def fit", "    def fix"])
        if functions.pop(name, None) is None or chance.random() < 0.6:
            start = f"{name}(self, " if name[0] == " " else f"def {name}("
            argument, result, doc = (
                chance.choice(each) for each in (TYPES, TYPES, ["plums", "figs"])
            )
            functions[name] = f'{start}it: {argument}) -> {result}: "Of {doc}."\n'
        code = CLASSES + "".join(functions[name] for name in sorted(functions))
        return install(tmp_path / "project", "pantry", "1.0", code)

    project = edit()
    assert not updated(project, index)
    for _ in range(12):
        assert updated(edit(), index)
        assert_as_fresh(project, index)
    assert len(list(index.glob("plans/*"))) == 1
    monkeypatch.setattr("hayoo.index.reduce.amend._MOST_AMENDED", 0)
    assert not updated(edit(), index)
    assert_as_fresh(project, index)


@pytest.mark.parametrize(
    "added",
    [
        "class Tin: ...",
        "    def seal(self) -> int: ...",
        "def melt(jar: Jar) -> complex: ...",
        "def pack(box: Box[int]) -> int: ...",
    ],
)
def test_a_change_that_reaches_further_is_merged(tmp_path, added):
    index = tmp_path / "index"
    updated(install(tmp_path / "project", "pantry", "1.0", CLASSES), index)
    project = install(tmp_path / "project", "pantry", "1.0", CLASSES + added)
    assert not updated(project, index)
    assert_as_fresh(project, index, [*QUERIES, "Jar -> complex", "Jar -> dict"])


@pytest.mark.parametrize(
    ("package", "old", "new", "is_amended"),
    [
        ("supper", "cook", "simmer", True),
        ("larder", "fetch", "obtain", True),
        # `supper` re-exports it.
        ("larder", "weigh", "heft", False),
        ("supper", "supper-0.3", "supper-0.4", False),
    ],
)
def test_built_docs(tmp_path, package, old, new, is_amended):
    docs, index = copy_sample(tmp_path / "docs"), tmp_path / "index"
    updated(docs, index)
    replace_in_pages(docs / package, old, new)
    assert updated(docs, index) == is_amended
    assert_as_fresh(docs, index, [old, new, "Recipe ->", "String -> Grams", "instance Container"])


def test_a_new_section_is_shown_by_its_address(tmp_path):
    text, index = "# Jam\n\nBoil it.\n\n## Plums\n\nStone them.\n", tmp_path / "index"
    docs = write(tmp_path / "docs", {"jam.md": text})
    updated(docs, index)
    gone = hayoo.open(index).search("plums")[0].address
    write(docs, {"jam.md": text.replace("Plums", "Figs")})
    assert updated(docs, index)
    assert hayoo.open(index).show(hayoo.open(index).search("figs")[0].address).hit.name == "Figs"
    with pytest.raises(hayoo.UnknownNameError):
        hayoo.open(index).show(gone)


@pytest.mark.parametrize("damaged", ["plans/*/layout", "plans/*/anchors", "parts/*"])
def test_damage_to_what_an_amendment_needs_only_makes_it_a_merge(tmp_path, damaged):
    docs, index = copy_sample(tmp_path / "docs"), tmp_path / "index"
    updated(docs, index)
    for path in index.glob(damaged):
        path.write_bytes(path.read_bytes()[:-9] + bytes(range(9)))
    replace_in_pages(docs / "supper", "cook", "simmer")
    assert not updated(docs, index)
    assert names(hayoo.open(index).search("simmer"))[0] == "simmer"


def test_pages_that_come_back_after_an_amendment_are_indexed_again(tmp_path):
    docs, index = copy_sample(tmp_path / "docs"), tmp_path / "index"
    updated(docs, index)
    (docs / "supper").rename(tmp_path / "aside")
    replace_in_pages(copy_sample(docs / "supper", "supper"), "cook", "simmer")
    assert updated(docs, index)
    shutil.rmtree(docs / "supper")
    (tmp_path / "aside").rename(docs / "supper")
    sources = [docs, write(tmp_path / "notes", {"jam.md": "# Jam\n\nBoil it."})]
    assert not updated(sources, index)
    assert_as_fresh(sources, index, ["cook", "simmer"])


def test_a_projects_own_code_is_amended_beside_its_readme(tmp_path):
    files = {
        "pyproject.toml": '[project]\nname = "pantry"\nversion = "1"',
        "README.md": "# Pantry\n\nIt keeps jars.",
        "pantry/__init__.py": CLASSES,
    }
    project, index = (
        install(write(tmp_path / "shop", files), "lids", "1", "x = 1"),
        tmp_path / "index",
    )
    updated(project, index)
    write(project, {"pantry/__init__.py": CLASSES + "def fill(jar: Jar) -> int: ..."})
    assert updated(project, index)
    assert_as_fresh(project, index)


def test_renamed_overloads_keep_their_order(tmp_path):
    docs, index = tmp_path / "docs", tmp_path / "index"
    shutil.copytree(ROOT / "tests/sites/javadoc/lookup", docs)
    updated(docs, index)
    before = [hit.signature for hit in hayoo.open(index).show("join").overloads]
    replace_in_pages(docs, "join", "unite")
    assert updated(docs, index)
    after = [hit.signature for hit in hayoo.open(index).show("unite").overloads]
    assert len(after) > 1
    assert after == [signature.replace("join", "unite") for signature in before]


def test_a_change_to_most_packages_is_merged(tmp_path, monkeypatch):
    monkeypatch.setattr("hayoo.index.reduce.changes._FEW_BYTES", 0)
    docs, index = copy_sample(tmp_path / "docs"), tmp_path / "index"
    updated(docs, index)
    replace_in_pages(docs / "larder", "fetch", "obtain")
    assert not updated(docs, index)
    assert_as_fresh(docs, index, ["fetch", "obtain"])


def test_a_copied_index_compares_only_what_changed(tmp_path):
    docs, copy = copy_sample(tmp_path / "docs"), tmp_path / "copy"
    updated(docs, tmp_path / "index")
    shutil.copytree(tmp_path / "index", copy)
    replace_in_pages(docs / "supper", "cook", "simmer")
    assert updated(docs, copy)
    layout = Plan(plan_of(Path(current_generation(str(copy))))).layout
    compared = {layout.sites[layout.inputs[n].site].package for n in layout.amended_inputs}
    assert compared == {"supper"}
    assert_as_fresh(docs, copy, ["cook", "simmer"])
