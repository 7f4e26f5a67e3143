"""One index of every generator's pages, found in one folder."""

import re
import runpy
import shutil
from urllib.parse import unquote, urljoin

import pytest
from support import ROOT, SAMPLE
from website import links, website

import hayoo
from hayoo.answers import hoogle
from hayoo.answers.index import snapshot_of
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

SITES = ROOT / "tests" / "sites"
CHOSEN = [
    "rustdoc/1.95",
    "javadoc/17",
    "sphinx/alabaster",
    "odoc/3.2",
    "doxygen/1.9.7/cpp",
    "typedoc/0.28",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stack")
    for site in CHOSEN:
        shutil.copytree(SITES / site, folder / "docs" / site.partition("/")[0])
    shutil.copytree(SAMPLE, folder / "docs" / "haddock")
    hayoo.build(folder / "docs", folder / "index")
    return folder


@pytest.fixture(scope="module")
def stack(folder):
    return hayoo.open(folder / "index")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("larder.units.parse_grams", "larder.units.parse_grams"),
        ("Shelf::fetch language:rust", "larder::Shelf::fetch"),
        ("larder::Shelf::~Shelf", "larder::Shelf::~Shelf"),
        ("Shelf#insert(int, List<T>)", "larder.Shelf#insert"),
        ("Shelf<Vec<T>>::fetch language:rust", "larder::Shelf::fetch"),
        ("Shelf<T> language:java kind:class", "larder.Shelf"),
        ("pub fn parse(s: &str) -> Option<u32> {", "larder::parse_grams"),
        ("def f(x: str) -> float | None:", "larder.units.parse_grams"),
        ("function f(x: string): number", "units.parseGrams"),
        ("Shelf#fetch", "larder.Shelf#fetch"),
        ("Shelf.fetch() lang:OCaml", "Larder.Shelf.fetch"),
        ("shelf! language:rs kind:macro", "larder::shelf"),
        ("&str -> Option<u32>", "larder::parse_grams"),
        ("&str->u32", "larder::parse_grams"),
        ("larder::Shelf<T>, usize -> Option<T>", "larder::Shelf::fetch"),
        ("Shelf, int -> T language:java", "larder.Shelf#fetch"),
        ("CharSequence -> Optional<Integer>", "larder.Shelf#parseGrams"),
        ("(str) -> float | None", "larder.units.parse_grams"),
        ("(text: string) => number | undefined", "units.parseGrams"),
        ("'a Shelf.t -> string -> 'a option", "Larder.Shelf.fetch"),
        ("String -> Maybe Grams", "Larder.parseGrams"),
        ("parseGr::String -> Maybe Grams", "Larder.parseGrams"),
        ("String -> Maybe Int language:ocaml", "Larder.parse_grams"),
        ("signature:std::optional<int> parse_grams(const char", "larder::parse_grams"),
        ("Shelf *shelf_n", "shelf_new"),
    ],
)
def test_each_language_is_asked_in_its_own_way(stack, query, first):
    assert stack.search(query)[0].qualified_name == first


def test_a_type_finds_only_the_languages_that_it_suits(stack):
    assert {hit.language for hit in stack.search("string -> int option")} == {"ocaml"}
    assert {hit.language for hit in stack.search("(a -> b) -> [a] -> [b]")} <= {"haskell"}


def test_a_translation_says_so(stack):
    results = stack.search("String -> Maybe Int language:ocaml")
    assert results.notices == ["This type was translated from haskell."]


def test_hoogles_clients_get_haskell_first(stack):
    def languages(query):
        return {hit.language for hit in hoogle.search(snapshot_of(stack), query, 0, 20, None)}

    assert languages("fetch") == {"haskell"}
    assert languages("fetch language:java") == {"java"}
    assert "java" in languages("Shelf#fetch")
    assert languages("&str -> Option<u32>") == {"rust"}


def test_overloads_are_separate_hits(stack):
    assert sorted(hit.signature for hit in stack.search("Shelf#insert language:java")) == [
        "public void insert(T item)",
        "public void insert(int position, List<? extends T> items)",
    ]


def test_one_function_on_two_pages_is_one_hit(stack):
    assert len(stack.search("parse_grams language:c++ is:exact")) == 2


def test_the_language_filter(stack):
    everywhere = {hit.language for hit in stack.search("fetch is:exact", limit=50)}
    assert everywhere == {"haskell", "python", "rust", "java", "ocaml", "c++", "typescript"}
    rest = {hit.language for hit in stack.search("fetch is:exact -language:cpp", limit=50)}
    assert rest == everywhere - {"c++"}


def test_haskell_hits_are_as_they_are_alone(stack, index):
    for query in ("insert", "Shelf k v -> k -> Maybe v", "Strict.insert", "[Item] -> Grams"):
        mixed = [hit.qualified_name for hit in stack.search(f"{query} language:haskell", limit=3)]
        assert mixed == [hit.qualified_name for hit in index.search(query, limit=3)]


def test_the_page_has_facets_import_lines_and_links_that_open(folder):
    client = create_app(Settings(str(folder / "index"))).test_client()
    page = client.get("/?q=parse").text
    assert 'href="/?q=parse+language%3Arust"' in page
    for line in (
        "use larder::parse_grams;",
        "from larder.units import parse_grams",
        "import larder.Shelf;",
    ):
        assert f'data-copy="{line}"' in page
    found = set(
        re.findall(r'href="(/(?:docs|packages)/[^"#]*)', page + client.get("/?q=Shelf").text)
    )
    assert len(found) > 15
    assert [url for url in found if "/src/" not in url and client.get(url).status_code != 200] == []
    nested = next(url for url in found if url.endswith("struct.Shelf.html"))
    assert client.get(urljoin(nested, "units/index.html")).status_code == 200


def test_a_crawl_finds_the_same_entries(folder, stack, tmp_path):
    docs = folder / "docs"
    pages = {f"/docs/{path.relative_to(docs)}": path.read_bytes() for path in docs.rglob("*.html")}
    with website(pages | {"/docs/": links(*pages)}) as site:
        config = tmp_path / "hayoo.yaml"
        config.write_text(f"sources: [{{location: '{site.url}/docs/', delay: 0}}]")
        hayoo.build([], tmp_path / "index", config=config)

    def entries(index, root):
        found = snapshot_of(index).export()
        return sorted(
            (e["package"], e["qualified_name"], e["url"].removeprefix(root)) for e in found
        )

    crawled = entries(hayoo.open(tmp_path / "index"), f"{site.url}/docs")
    assert crawled == entries(stack, f"file://{docs}")


@pytest.mark.parametrize("site", ["sphinx/alabaster", "odoc/3.2", "ocamldoc/5.4"])
def test_an_export_has_all_that_the_generator_lists(site, tmp_path):
    inventory = ROOT / "benchmarks/inventories" / f"{site.partition('/')[0]}.py"
    listed = set(runpy.run_path(str(inventory))["listed"](SITES / site))
    hayoo.build(SITES / site, tmp_path)
    exported = snapshot_of(hayoo.open(tmp_path)).export()
    urls = (
        (e["name"], unquote(e["url"]).removeprefix(f"file://{SITES / site}/")) for e in exported
    )
    assert len(listed) > 10
    assert listed <= {(name, *url.partition("#")[::2]) for name, url in urls}


def test_a_crate_that_reexports_another_gives_one_hit(tmp_path):
    """As in `std`, whose source links lead to the published `core` and name only a first line."""
    shutil.copytree(SITES / "rustdoc/1.95", tmp_path / "doc")
    page = (tmp_path / "doc/larder/struct.Shelf.html").read_text()
    page = re.sub(r'"\.\./(src/[^"#]*#\d+)-\d+"', r'"https://example.org/1.0/\1"', page)
    (tmp_path / "doc/pantry").mkdir()
    (tmp_path / "doc/pantry/struct.Shelf.html").write_text(
        re.sub(r"(?<!src/)larder", "pantry", page)
    )
    hayoo.build(tmp_path / "doc", tmp_path / "index")
    (hit,) = hayoo.open(tmp_path / "index").search("Shelf::fetch")
    assert sorted([hit.module, *hit.also_in]) == ["larder", "pantry"]
