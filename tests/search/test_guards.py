"""The classes by which the sieve rules rows out. It must agree with the solver."""

import pytest
from full_scan import full_scan
from support import copy_sample, names, replace_in_pages

import hayoo
from hayoo.answers.index import snapshot_of
from hayoo.search.typed.goals import goals
from hayoo.search.typed.languages import type_queries
from hayoo.search.typed.search import TypeSearch
from hayoo.search.work import Work

FRUITS = [f"Fruit{number}" for number in range(80)]
# Each use of a class has a constraint, and eight functions that differ in their last argument.
USES = {
    "wide": "Edible a",
    "general": "Snack a",
    "inherited": "Treat7 a",
    "leading": "PairsWith a b",
}
LISTING = [
    *("@package pantry", "@version 1.0", "module Pantry"),
    *(f"data {name}" for name in [*FRUITS, "Stone", "Jar", "Lid"]),
    "type Same a = a",
    "class Edible a",
    *(f"instance Pantry.Edible Pantry.{name}" for name in FRUITS),
    "instance Pantry.Edible a => Pantry.Edible (Pantry.Same a)",
    "class Snack a",
    "instance Pantry.Edible a => Pantry.Snack a",
    "class Edible a => Treat0 a",
    *(f"class Treat{number} a => Treat{number + 1} a" for number in range(7)),
    "class PairsWith a b",
    "instance Pantry.PairsWith Pantry.Fruit1 b",
    *(
        f"{use}{number} :: {constraint} => a -> {name} -> Jar"
        for use, constraint in USES.items()
        for number, name in enumerate(FRUITS[10:18])
    ),
    *("module GHC.Records", "class HasField x r a", "getField :: HasField x r a => r -> [a]"),
    "instance GHC.Records.HasField x Pantry.Jar Pantry.Lid",
]


def generation_of(folder, lines):
    (folder / "pantry.txt").write_text("\n".join(["-- Hoogle documentation", *lines]))
    hayoo.build(folder / "pantry.txt", folder / "index", jobs=1)
    return snapshot_of(hayoo.open(folder / "index")).generation


def searched(generation, text):
    (query,) = type_queries(text, 0, generation, ["haskell"])
    search = TypeSearch(generation, "haskell", query.costs, 50, None, False)
    search.run(goals(query), Work())
    return search


@pytest.fixture(scope="module")
def generation(tmp_path_factory):
    return generation_of(tmp_path_factory.mktemp("guards"), LISTING)


@pytest.mark.parametrize(
    ("argument", "found"),
    [
        ("Fruit1", {"wide0", "general0", "inherited0", "leading0"}),
        ("Fruit2", {"wide0", "general0", "inherited0"}),
        ("Stone", set()),
        ("a", {"wide0", "general0", "inherited0", "leading0"}),
    ],
)
def test_only_rows_that_match_are_tried(generation, argument, found):
    text = f"{argument} -> Fruit10 -> Jar"
    search = searched(generation, text)
    assert [hit[:2] for hit in search.hits] == full_scan(generation, text, 50)
    matched = {generation.definition(hit.number).name for hit in search.hits}
    assert {name for name in matched if name.endswith("0")} == found
    assert search.tried == len(matched)


def test_a_class_that_the_compiler_solves_is_never_refuted(generation):
    hits = hayoo.open(generation.index).search("Stone -> [Fruit1]")
    assert [hit.why[0] for hit in hits] == ["needs an instance that is not indexed"]


def test_a_package_and_its_fork_each_keep_their_instances(tmp_path):
    copy_sample(tmp_path / "docs/larder", "larder")
    fork = copy_sample(tmp_path / "docs/cellar", "larder")
    (fork / "larder.cabal").unlink()
    replace_in_pages(fork, "larder", "cellar")
    hayoo.build(tmp_path / "docs", tmp_path / "index", jobs=1)
    index = hayoo.open(tmp_path / "index")
    assert sorted(hit.package for hit in index.search("instance Perishable")) == [
        "cellar",
        "larder",
    ]
    for package in ("cellar", "larder"):
        assert names(index.search(f"weigh is:exact +{package} :: Item -> Grams")) == ["weigh"]


def test_a_slot_keeps_only_the_wide_guards_with_the_most_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("hayoo.index.reduce.postings._MOST_WIDE_GUARDS", 1)
    lines = ["class Ripe a", *(f"instance Pantry.Ripe Pantry.{name}" for name in FRUITS[1:])]
    lines += [f"ripe{n} :: Ripe a => a -> {name} -> Jar" for n, name in enumerate(FRUITS[10:17])]
    generation = generation_of(tmp_path, [*LISTING[:3], *lines, *LISTING[3:]])
    search = searched(generation, "Stone -> Fruit10 -> Jar")
    assert (search.hits, search.tried) == ([], 1)
