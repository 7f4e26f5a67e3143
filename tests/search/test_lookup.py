"""Names as people write them, and replies that say what was done with each part of a query."""

import shutil
from itertools import count, cycle, islice
from string import ascii_lowercase

import pytest
from support import ROOT, SAMPLE, names, replace_in_pages

import hayoo
from hayoo.answers.facets import facets
from hayoo.answers.index import snapshot_of
from hayoo.common import limits

SITES = ("sphinx/lookup", "rustdoc/lookup", "javadoc/lookup", "doxygen/1.9.7/cpp", "odoc/3.2")
GUIDE = """<html lang="en"><head><title>Hosting</title></head><body>
<h1>2.1. Web Server (HTTP)</h1><p>It hands out the pages.</p>
<h1>Step 1) Unpack</h1><p>Open the archive.</p>
<h1>Files -> Save</h1><p>This menu keeps your work on the web server.</p></body></html>"""


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lookup")
    (folder / "guide").mkdir()
    (folder / "guide/hosting.html").write_text(GUIDE)
    sources = [SAMPLE, folder / "guide", *(ROOT / "tests/sites" / site for site in SITES)]
    hayoo.build(sources, folder / "index")
    return hayoo.open(folder / "index")


@pytest.mark.parametrize(
    ("query", "first", "why"),
    [
        ("tables.get", "tables.get", "qualified name"),
        ("tb.read_csv", "tables.read_csv", "tb is tables in the examples"),
        ("tb.Frame.groupby", "tables.Frame.groupby", "tb is tables in the examples"),
        ("df.groupby", "tables.Frame.groupby", "df is tb.Frame in the examples"),
        ("@tb.read_csv", "tables.read_csv", "tb is tables in the examples"),
        ('@df.groupby("day")', "tables.Frame.groupby", "df is tb.Frame in the examples"),
        ("Rack<u8>::sort()", "cellar::Bottles::sort", "through Deref to Bottles"),
        ("Rack::<u8, T>::sort()?;", "cellar::Bottles::sort", "through Deref to Bottles"),
        ("df.gro", "tables.Frame.groupby", "df is tb.Frame in the examples"),
        ("df.describe()", "tables.Labelled.describe", "inherited from Labelled"),
        ("sheet.groupby", "tables.Frame.groupby", "read_csv has the type Frame"),
        ("tables.current.groupby", "tables.Frame.groupby", "current has the type Frame"),
        ("Frame.describe", "tables.Labelled.describe", "inherited from Labelled"),
        ("Rack::sort", "cellar::Bottles::sort", "through Deref to Bottles"),
        ("cellar::Rack::describe", "cellar::Describe::describe",
         "through the blanket impl of Describe"),
        ("Rack.stream", "cellar.Stock#stream", "inherited from Stock"),
        ("Rack#size", "cellar.Rack#size", "qualified name"),
        ("Cellar.main.size", "cellar.Rack#size", "main has the type Rack"),
        ("Cellar.main.stream()", "cellar.Stock#stream", "inherited from Stock"),
        ("+ language:rust", "cellar::Add", "the operator +"),
        ("tables", "tables", "exact name"),
    ],
)  # fmt: skip
def test_a_name_is_found_and_the_hit_says_how(mixed, query, first, why):
    results = mixed.search(query)
    assert (results[0].qualified_name, results.notices) == (first, [])
    assert why in results[0].why


def test_every_qualified_name_finds_its_entry_first(mixed):
    entries = [e for e in snapshot_of(mixed).export() if e["kind"] not in ("package", "section")]
    assert len(entries) > 200
    asked = {entry["qualified_name"] for entry in entries}
    assert {name for name in asked if mixed.search(name)[0].qualified_name != name} == set()


@pytest.mark.parametrize(
    ("query", "languages"),
    [("Shelf::fetch", {"c++"}), ("Shelf.fetch", {"haskell", "ocaml"}), ("Rack#join", {"java"})],
)
def test_the_separator_says_which_language_is_meant(mixed, query, languages):
    assert mixed.search(query)[0].language in languages


def test_a_hit_in_a_language_that_is_spelt_otherwise_gets_a_notice(mixed):
    assert mixed.search("Frame#groupby").notices == [
        "No Frame#groupby was found in java or ocaml. This is python."
    ]


@pytest.mark.parametrize("query", ["Rack::cook", "Supper::size_of", "cook::Recipe"])
def test_a_path_is_never_a_name_and_a_type(mixed, query):
    assert mixed.search(query).read_as in ("path", "name")


@pytest.mark.parametrize(
    "query", ["self.groupby", "Unheard.groupby", "lists:groupby", "df.cook", "df:cook"]
)
def test_an_unknown_qualifier_falls_back_to_the_name(mixed, query):
    results = mixed.search(query)
    assert results[0].name == query.replace(":", ".").partition(".")[2]
    assert any(f"Nothing is called {query}" in notice for notice in results.notices)


@pytest.mark.parametrize("query", ["rain.get", "rain.by_month.get", "rain.a.b.c.d.e.f.get"])
def test_a_variable_that_is_made_from_itself_leads_nowhere(mixed, query):
    assert mixed.search(query)[0].name == "get"


@pytest.mark.parametrize(
    ("query", "right"), [("tb.raed_csv", "tb.read_csv"), ("df.gruopby", "df.groupby")]
)
def test_a_typo_after_an_alias_is_corrected(mixed, query, right):
    assert mixed.search(query).notices == [f"Showing results for: {right}"]


@pytest.mark.parametrize("path", ["tables.get", "tb.get", "df.groupby"])
def test_a_path_that_a_filter_hides_is_not_called_unknown(mixed, path):
    results = mixed.search(f"{path} language:rust")
    assert (len(results.hits), results.read_as, results.notices) == (0, "path", [])


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("df = tb.read_csv(path)", "tables.read_csv"),
        ("Rack<String> rack = new Rack<>();", "cellar.Rack#Rack"),
        ("from tables import get", "tables.get"),
        ("import cellar.Rack;", "cellar.Rack"),
        ("use cellar::Rack;", "cellar::Rack"),
        ("::cellar::Bottles::sort", "cellar::Bottles::sort"),
        ('tb.read_csv("rain.csv").groupby("year")', "tables.Frame.groupby"),
        ("print![1, 2]", "cellar::print"),
        ("read_csv +tables==1.4", "tables.read_csv"),
    ],
)
def test_a_line_of_code_asks_for_its_name(mixed, line, first):
    assert mixed.search(line)[0].qualified_name == first


@pytest.mark.parametrize(
    ("query", "suggestion"), [("tabels.read_csv", "tables.read_csv"), ("tabels.cook", None)]
)
def test_a_near_module_is_offered_only_if_it_has_the_name(mixed, query, suggestion):
    assert mixed.search(query).suggestion == suggestion


@pytest.mark.parametrize(
    ("query", "parameters"),
    [
        ("Rack#join(Iterable, String)", ["Iterable", "String"]),
        ("Rack#join(java.lang.Iterable,char)", ["Iterable", "char"]),
        ("Rack.join(Object[] items, String separator)", ["Object[]", "String"]),
        ("join(String...)", ["String..."]),
        ('Rack.join("a: b, c")', ["String..."]),
    ],
)
def test_a_call_s_arguments_choose_the_overload(mixed, query, parameters):
    written = mixed.search(query)[0].signature.partition("(")[2].split(", ")
    assert [each.split()[0].partition("<")[0] for each in written] == parameters


@pytest.mark.parametrize("query", ["new Rack()", "new Rack", "new cellar.Rack<>();"])
def test_new_finds_the_constructor(mixed, query):
    hit = mixed.search(query)[0]
    assert (hit.kind, hit.name) == ("constructor", "Rack")
    assert hit.signature.endswith("Rack()") or "(" not in query


@pytest.mark.parametrize(
    ("query", "kind"),
    [("macro:print", "macro"), ("fn:print", "function"), ("Struct:Rack", "struct")],
)
def test_a_word_before_a_colon_is_a_kind(mixed, query, kind):
    assert {hit.kind for hit in mixed.search(f"{query} is:exact")} == {kind}


@pytest.mark.parametrize(
    ("query", "package"), [("supper size", "supper"), ("size larder", "larder")]
)
def test_a_word_that_names_a_package_prefers_it(index, query, package):
    assert (index.search(query)[0].name, index.search(query)[0].package) == ("size", package)


def test_a_built_in_comes_before_members(tmp_path):
    site = shutil.copytree(ROOT / "tests/sites/sphinx/lookup", tmp_path / "docs")
    page = site / "tables.html"
    page.write_text(page.read_text().replace('id="tables.get"', 'id="builtins.get"'))
    (tmp_path / "hayoo.yaml").write_text("ranking: {preferred_modules: {builtins: 0, tables: 1}}")
    hayoo.build(site, tmp_path / "index", config=tmp_path / "hayoo.yaml")
    found = [hit.qualified_name for hit in hayoo.open(tmp_path / "index").search("get")]
    assert found[:2] == ["builtins.get", "tables.Frame.get"]


@pytest.mark.parametrize(
    ("query", "has_hits", "notice"),
    [
        ("size +supper-9.9", False, "The index has no supper 9.9, but 0.3"),
        ("size -supper-9.9", True, "excluding it has no effect"),
        ("size is:banana", True, "'is:banana' is neither"),
        ("size -is:exact", True, "cannot be negated"),
        ("size -unheard-of", True, "No package called 'unheard-of' is indexed, so excluding"),
        ("size -Unheard.Of", True, "No module called 'Unheard.Of' is indexed, so excluding"),
        ("size +larder +unheard-of", True, "No package called 'unheard-of'"),
        ("size since:lately", True, "names no version"),
        ("size package:", True, "has no value"),
        ("Nowhere.Grams -> Double", True, "No module called Nowhere has a Grams"),
        ("Shelf k a -> k -> Maybe (a", True, "this type was searched: Shelf k a -> k -> Maybe (a)"),
    ],
)
def test_a_part_with_no_effect_is_named(index, query, has_hits, notice):
    results = index.search(query)
    assert bool(results.hits) == has_hits
    assert [each for each in results.notices if notice in each] != [], results.notices


def test_an_open_bracket_is_closed_where_a_function_has_that_type(index):
    results = index.search("(a -> a -> a -> k -> a -> Shelf k a -> Shelf k a")
    assert results[0].name == "insertWith"
    assert results.notices[0].endswith("(a -> a -> a) -> k -> a -> Shelf k a -> Shelf k a")


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ("is:deprecated +tables.legacy", {"read_fixed", "read_cards", "write_fixed"}),
        ("-is:deprecated +tables.legacy", set()),
        ("is:deprecated +tables.arrow", set()),
        ("since:1.2 +tables", {"read_arrow"}),
        ("since:1.3+ +tables", {"rows", "compact"}),
        ("since:>=1.4 +tables", {"compact"}),
    ],
)
def test_deprecation_and_since_are_filters(mixed, filters, found):
    assert set(names(mixed.search(f"kind:function {filters}"))) == found


def test_an_older_index_says_that_it_lacks_those_filters(tmp_path):
    stored = shutil.copytree(ROOT / "tests/formats/index-1", tmp_path / "index")
    assert (
        "needs this index to be built again" in hayoo.open(stored).search("size since:1").notices[0]
    )


@pytest.mark.parametrize(
    "query", ["IO Day", "Read a Label", "Grams -> Grams", "Web Server (HTTP)", "s"]
)
def test_every_facet_gives_hits_by_the_same_reading(mixed, query):
    results, ranking = snapshot_of(mixed).answer(query, 0, 60, None)
    choices = [choice for each in facets(ranking, results.hits).values() for choice in each]
    assert choices
    for choice in choices:
        narrowed = mixed.search(choice.query)
        assert (narrowed.read_as, bool(narrowed.hits)) == (results.read_as, True), choice.query


def test_a_filter_that_leaves_no_close_match_does_not_turn_a_type_into_words(index):
    assert [index.search(f"IO Day {each}").read_as for each in ("", "kind:field")] == ["type"] * 2


@pytest.mark.parametrize("query", ["Web Server (HTTP)", "Step 1) Unpack", "Files -> Save"])
def test_a_heading_that_looks_like_syntax_is_found(mixed, query):
    results = mixed.search(query)
    assert (results[0].name.endswith(query), results.read_as) == (True, "words")


@pytest.mark.parametrize("filters", ["", " +larder", " kind:function"])
def test_a_typo_that_some_docs_have_too_is_corrected(tmp_path, monkeypatch, filters):
    docs = shutil.copytree(SAMPLE, tmp_path / "docs")
    page = docs / "larder/Larder-Measure.html"
    page.write_text(
        page.read_text().replace('<div class="doc"><p>', '<div class="doc"><p>A shlef. ', 4)
    )
    hayoo.build(docs, tmp_path / "index")
    monkeypatch.setattr("hayoo.search.typos._FAR_COMMONER", 1)
    index = hayoo.open(tmp_path / "index")
    assert index.search('"shlef"').total >= 3
    assert index.search(f"shlef{filters}").corrected == f"Shelf{filters}"


def test_a_correction_is_offered_though_the_filters_rule_it_out(index):
    results = index.search("decltuter kind:class")
    assert (results.total, results.suggestion) == (0, "declutter kind:class")


def many(form):
    return " ".join(form % letter for letter in islice(cycle(ascii_lowercase), 64))


@pytest.mark.parametrize("query", [*map(many, ("!%s", "%s", "~%sel", "%s.a")), "a -> b -> c"])
def test_every_kind_of_query_stops_at_the_work_limit(mixed, monkeypatch, query):
    """The clock is ours: it stands still, and then it moves a tenth of the limit at each look."""
    monkeypatch.setattr("hayoo.search.work.own_seconds", lambda: 0)
    assert not mixed.search(query).partial
    ticks = count(step=limits.SEARCH_SECONDS / 10)
    monkeypatch.setattr("hayoo.search.work.own_seconds", lambda: next(ticks))
    results = mixed.search(query)
    assert (results.partial, "partial" in results.notices[-1]) == (True, True)


def test_a_member_s_own_note_comes_before_its_module_s(mixed):
    notes = {hit.name: hit.deprecated for hit in mixed.search("kind:function +tables.legacy")}
    assert "No reader is left" in notes["read_cards"]
    assert "Convert the files once" in notes["read_fixed"]


def test_a_filter_does_not_make_a_further_word_the_correction(tmp_path):
    docs = shutil.copytree(SAMPLE, tmp_path / "docs")
    replace_in_pages(docs / "supper", "shoppingList", "declatter")
    hayoo.build(docs, tmp_path / "index")
    results = hayoo.open(tmp_path / "index").search("decltuter +supper")
    assert "declutter +supper" in (results.suggestion, results.corrected)


def test_an_alias_that_starts_its_own_target_is_not_followed_again(tmp_path):
    lines = [
        *("-- Hoogle documentation", "@package pantry", "@version 1.0", "-- | <pre>"),
        *("--   import qualified Pantry.Extra as Pantry", "--   import qualified Pantry.Tin as Q"),
        *("--   </pre>", "module Pantry.Tin", "fill :: Int"),
        *("module Pantry.Extra.Tin", "fill :: Bool", "module Pantry.Extra", "seal :: Int"),
    ]
    (tmp_path / "pantry.txt").write_text("\n".join(lines))
    hayoo.build(tmp_path / "pantry.txt", tmp_path / "index", jobs=1)
    index = hayoo.open(tmp_path / "index")
    assert [hit.module for hit in index.search("Q.fill")] == ["Pantry.Tin"]
    assert index.search("Pantry.seal")[0].module == "Pantry.Extra"
