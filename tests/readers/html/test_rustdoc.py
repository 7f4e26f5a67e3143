import pytest
from support import ROOT

from hayoo.index.config import resolve_config
from hayoo.model.reader import RawPage
from hayoo.readers.entries import read_document
from hayoo.readers.html.chain import recognise

SITES = ROOT / "tests" / "sites" / "rustdoc"
CHAINS = resolve_config({}).chains


@pytest.fixture(params=["1.48", "1.63", "1.95"])
def version(request):
    return request.param


def read(version, page):
    path = SITES / version / "larder" / page
    chain = recognise(path.read_bytes(), CHAINS)
    assert chain.name == "rustdoc"
    return read_document(chain.run(RawPage(str(path), path.read_bytes())))


def text(entry):
    return entry.doc.replace("<p>", "").replace("</p>", "").strip()


def test_page_facts(version):
    page = read(version, "units/enum.Unit.html")
    assert (page.package, page.root) == ("larder", 2)
    assert page.version == ("0.3.1" if version == "1.95" else "")
    assert set(page.homes) == {("rust", "larder::units")}


def test_struct_has_its_own_members_and_no_blanket_ones(version):
    entries = read(version, "struct.Shelf.html").entries
    assert [(e.kind, e.parent, e.name, e.anchor, text(e)) for e in entries] == [
        ("struct", "", "Shelf", "", "Holds items in order."),
        ("field", "Shelf", "label", "structfield.label", "What is written on it."),
        ("constant", "Shelf", "LIMIT", "associatedconstant.LIMIT", "The most that a shelf holds."),
        ("method", "Shelf", "new", "method.new", "Makes an empty shelf."),
        ("method", "Shelf", "fetch", "method.fetch", "Copies the item at a position."),
        ("method", "Shelf", "insert", "method.insert", ""),
        ("method", "Shelf", "size", "method.size", "Counts the items."),
        ("method", "Shelf", "walk", "method.walk", "Walks along the shelf."),
        ("type", "Shelf", "Amount", "associatedtype.Amount", "What the scales show."),
        ("method", "Shelf", "weigh", "method.weigh", "Puts it on the scales."),
    ]
    assert [e.name for e in entries if e.is_minor] == ["Amount", "weigh"]
    assert {e.name: e.deprecated for e in entries if e.deprecated} == {
        "walk": "Deprecated since 0.2.0: use fetch"
    }


def test_member_signatures_and_owners(version):
    entries = read(version, "struct.Shelf.html").entries
    inherent = "impl<T> Shelf<T>"
    assert [(e.signature, e.owner) for e in entries if e.kind in ("field", "method")] == [
        ("label: String", "struct Shelf<T>"),
        ("pub fn new() -> Self", inherent),
        ("pub fn fetch(&self, position: usize) -> Option<T> where T: Clone", inherent),
        ("pub fn insert(&mut self, item: T)", inherent),
        ("pub fn size(&self) -> usize", inherent),
        ("pub fn walk(&self) -> Iter<'_, T>", inherent),
        ("fn weigh(&self) -> u32", "impl Weigh for Shelf<u32>"),
    ]


def test_trait_leaves_out_its_implementors(version):
    entries = read(version, "trait.Weigh.html").entries
    assert [(e.anchor, e.signature, e.declaration, e.owner) for e in entries] == [
        ("", "", "pub trait Weigh", ""),
        ("associatedtype.Amount", "", "type Amount", "trait Weigh"),
        ("tymethod.weigh", "fn weigh(&self) -> Self::Amount", "", "trait Weigh"),
    ]


def test_variants_take_no_docs_from_their_neighbours(version):
    entries = read(version, "units/enum.Unit.html").entries
    assert [(e.kind, e.parent, e.signature or e.declaration, text(e)) for e in entries] == [
        ("enum", "", "pub enum Unit", "How food is measured."),
        ("variant", "Unit", "Grams(u32)", "By weight."),
        ("variant", "Unit", "Pinch", ""),
        ("variant", "Unit", "Boxes", "By the box."),
        ("field", "Unit::Boxes", "count: u8", "How many."),
    ]


def test_function(version):
    (entry,) = read(version, "fn.parse_grams.html").entries
    assert (entry.kind, entry.name, text(entry)) == ("function", "parse_grams", "Reads a weight.")
    assert entry.signature == "pub fn parse_grams(text: &str) -> Option<u32>"
    assert [entry.signature[at : at + n] for at, n, _ in entry.links][-2:] == ["Option", "u32"]
    assert entry.source.startswith("../src/larder/lib.rs.html#")


def test_constant_macro_and_alias(version):
    (pound,) = read(version, "units/constant.POUND.html").entries
    assert pound.signature == "pub const POUND: u32 = 454"
    assert pound.deprecated == "Deprecated: go metric"
    (macro,) = read(version, "macro.shelf.html").entries
    assert (macro.kind, macro.declaration) == ("macro", "macro_rules! shelf")
    alias, *repeated = read(version, "type.Names.html").entries
    assert alias.declaration.removeprefix("pub ") == "type Names = Shelf<String>"
    assert all(entry.is_minor for entry in repeated)


def test_crate_and_modules(version):
    pages = [read(version, "index.html"), read(version, "units/index.html")]
    assert [
        (entry.kind, entry.name, module, text(entry))
        for page in pages
        for entry, (_, module) in zip(page.entries, page.homes, strict=True)
    ] == [
        ("module", "larder", "larder", "Keeps track of food."),
        ("package", "larder", "", "Keeps track of food."),
        ("module", "larder::units", "larder::units", "Ways to measure."),
    ]


@pytest.mark.parametrize("page", ["all.html", "macro.shelf!.html"])
def test_lists_and_redirects_give_nothing(version, page):
    assert read(version, page).entries == []
