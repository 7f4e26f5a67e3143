import re
from html import unescape
from urllib.parse import unquote

import msgspec
import pytest
from support import REAL_PAGES, SAMPLE, needs_real_pages

from hayoo.common.errors import PageError
from hayoo.index.config import resolve_config
from hayoo.model.reader import RawPage
from hayoo.readers.entries import read_document
from hayoo.readers.html.chain import recognise
from hayoo.readers.html.noise import SkipGlobs
from hayoo.readers.html.steps import Drop

CHAINS = resolve_config({}).chains


def extract(path):
    content = path.read_bytes()
    return read_document(recognise(content, CHAINS).run(RawPage("", content)))


def by_anchor(path):
    return {unquote(entry.anchor): entry for entry in extract(path).entries}


MEASURE = by_anchor(SAMPLE / "larder/Larder-Measure.html")
SHELF = by_anchor(SAMPLE / "larder/Larder-Shelf-Lazy.html")


@pytest.mark.parametrize(
    ("anchor", "name", "kind", "text"),
    [
        ("v:scale-39-", "scale'", "function", "Grams -> Int -> Grams"),
        ("v:-60--43--62-", "<+>", "operator", "Grams -> Grams -> Grams"),
        ("t:Perishable", "Perishable", "class", "class Weighable a => Perishable a"),
        ("v:isFresh", "isFresh", "method", "Perishable a => Day -> a -> Bool"),
        ("v:weigh", "weigh", "method", "Weighable a => a -> Grams"),
        ("t:Item", "Item", "data", "data Item"),
        ("t:Grams", "Grams", "newtype", "newtype Grams"),
        ("t:Name", "Name", "synonym", "type Name = String"),
        ("t:Packaging", "Packaging", "family", "type family Packaging a"),
        ("v:Grams", "Grams", "constructor", "Int -> Grams"),
        ("v:Jar", "Jar", "constructor", "Name -> Day -> Item"),
        ("v:Loose", "Loose", "constructor", "Grams -> Maybe Name -> Item"),
        ("v:Floor", "Floor", "constructor", "Pile a"),
        ("v::-60--124-", ":<|", "constructor", "a -> Pile a -> Pile a"),
        ("v:Spoon", "Spoon", "constructor", "Int -> Unit Grams"),
        ("v:bestBefore", "bestBefore", "field", "Item -> Day"),
        ("v:Weightless", "Weightless", "pattern", "Grams"),
    ],
)
def test_each_kind_of_definition_has_its_full_type(anchor, name, kind, text):
    entry = MEASURE[anchor]
    assert (entry.name, entry.kind, entry.signature or entry.declaration) == (name, kind, text)


def test_argument_rows_are_joined_and_their_docs_kept():
    entry = SHELF["v:insertWith"]
    assert entry.signature == "Ord k => (a -> a -> a) -> k -> a -> Shelf k a -> Shelf k a"
    assert entry.doc.index("combining it") < entry.doc.index("newcomer")


def test_notes_become_fields():
    assert SHELF["v:insertWith"].since == "1.2.8"
    assert SHELF["v:-33-"].fixity == "infixl 9"
    assert SHELF["v:fetch"].source == "src/Larder.Shelf.Lazy.html#fetch"
    assert MEASURE["v:ounces"].deprecated == "Weigh in grams."
    assert SHELF["v:size"].doc == "<p>O(n). Count the values on a shelf.</p>"


def test_namesakes_in_one_signature_keep_their_own_links():
    entry = by_anchor(SAMPLE / "larder/Larder-Label-Lazy.html")["v:toStrict"]
    assert entry.links == (
        (0, 5, "Larder-Label-Lazy.html#t:Label"),
        (9, 5, "Larder-Label.html#t:Label"),
    )


def test_instances_and_reexports_are_kept():
    instances = extract(SAMPLE / "larder/Larder-Shelf-Lazy.html").instances
    assert ("Weighable a => Weighable (Shelf k a)", "Larder.Shelf.Internal") in [
        (instance.text, instance.module) for instance in instances
    ]
    reexports = extract(SAMPLE / "larder/Larder.html").reexports
    assert [name for name, _ in reexports] == ["Larder.Measure", "Larder.Shelf"]


def test_docs_are_sanitised():
    content = (SAMPLE / "larder/Larder-Label.html").read_bytes()
    content = content.replace(b"Read a label.", b'<script>x()</script><b onclick="x()">Read</b>')
    docs = {
        entry.name: entry.doc
        for entry in read_document(recognise(content, CHAINS).run(RawPage("", content))).entries
    }
    assert docs["unpack"] == "<p><b>Read</b></p>"
    assert "&lt;script&gt;" in docs["banner"]
    assert "javascript:" not in docs["banner"]


@pytest.mark.parametrize(
    "resave",
    [
        lambda page: b"\xef\xbb\xbf" + page,
        lambda page: page.replace(b"\n", b"\r\n"),
        lambda page: b"\n\n  " + page + b"\n\n",
    ],
)
def test_a_resaved_page_gives_the_same_entries(resave):
    path = SAMPLE / "larder/Larder-Measure.html"
    content = resave(path.read_bytes())
    assert read_document(recognise(content, CHAINS).run(RawPage("", content))) == extract(path)


def test_a_step_that_empties_the_tree_is_named():
    content = (SAMPLE / "larder/Larder-Label.html").read_bytes()
    chain = recognise(content, CHAINS)
    steps = [chain.steps[0], Drop(name="too eager", select="*"), *chain.steps[1:]]
    with pytest.raises(PageError, match=r"too eager.*empty"):
        read_document(msgspec.structs.replace(chain, steps=steps).run(RawPage("", content)))


def all_pages():
    pages = [*SAMPLE.rglob("*.html"), *REAL_PAGES.glob("haddock-*/**/*.html")]
    return sorted(page for page in pages if not SkipGlobs(CHAINS)(str(page)))


def anchors_by_pattern(text):
    """An oracle that shares nothing with the chains."""
    tags = re.findall(r'<a\s[^<]*?class="def"[^<]*?>', text)
    found = [re.search(r'(?:id|name)="([^"]*)"', tag)[1] for tag in tags]
    found += re.findall(r'<A\s+NAME\s*=\s*"([vt](?::|%3A)[^"]*)"', text)
    return {unquote(unescape(anchor)) for anchor in found}


@pytest.mark.parametrize("page", all_pages(), ids=lambda page: f"{page.parent.name}/{page.name}")
def test_there_is_one_entry_for_each_definition_anchor(page):
    content = page.read_bytes()
    chain = recognise(content, CHAINS)
    result = read_document(chain.run(RawPage("", content)))
    entries = [entry for entry in result.entries if entry.anchor]
    expected = anchors_by_pattern(content.decode(errors="replace"))
    assert sorted(unquote(entry.anchor) for entry in entries) == sorted(expected)
    assert [entry.name for entry in entries if not (entry.signature or entry.declaration)] == []
    if chain.cut:
        assert (
            read_document(msgspec.structs.replace(chain, cut=[]).run(RawPage("", content)))
            == result
        )


@needs_real_pages
@pytest.mark.parametrize(
    ("page", "anchor", "signature"),
    [
        ("table/haddock-testsuite/Test", "v:a", "C a => IO a"),
        ("table/haddock-testsuite/Test", "v:C1", "Int -> (forall a. a -> a) -> Int -> Int -> R"),
        ("table/haddock-testsuite/Test", "v:s1", "R1 -> Int"),
        ("table/haddock-testsuite/Test", "v:m", "R -> N1 () -> IO Int"),
        ("table/Yaiba/Yaiba-Sugar", "v:S", "Int -> Sugar ord"),
        ("ref/ConstructorArgs", "v:Boa", "Int -> String -> Foo"),
        ("ref/GADTRecords", "v:C4", "forall b. b -> H1 Int b"),
        ("ref/GADTRecords", "v:field", "H1 Int Int -> Int"),
        ("ref/TypeFamilies", "v:BatXX", "X -> Y -> Bat X"),
        ("new/base/Data-Foldable", "v:elem", "(Foldable t, Eq a) => a -> t a -> Bool"),
    ],
)
def test_signatures_on_real_pages(page, anchor, signature):
    assert by_anchor(REAL_PAGES / f"haddock-{page}.html")[anchor].signature == signature


@needs_real_pages
def test_an_undocumented_table_entry_takes_no_neighbours_text():
    entries = by_anchor(REAL_PAGES / "haddock-table/haddock-testsuite/Test.html")
    assert [entries[anchor].doc for anchor in ("v:ff", "v:hidden", "t:T4")] == ["", "", ""]
    assert entries["v:b"].doc.startswith("this is a description")


@needs_real_pages
def test_table_layout_keeps_source_links_and_instances():
    page = REAL_PAGES / "haddock-table/Yaiba/Yaiba-Sugar.html"
    assert by_anchor(page)["t:Sugar"].source == "src/Yaiba-Sugar.html#Sugar"
    assert "Eq (Sugar ord)" in [instance.text for instance in extract(page).instances]
