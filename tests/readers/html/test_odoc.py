import pytest
from extracts import extractor
from support import ROOT

SITES = ROOT / "tests" / "sites" / "odoc"
extract = extractor("odoc")


@pytest.fixture(params=["1.5", "2.1", "3.2"])
def site(request):
    return SITES / request.param / "larder" / "Larder"


def named(page):
    return {entry.name: entry for entry in extract(page).entries}


def test_definitions(site):
    found = [
        (e.kind, e.name, e.anchor, e.signature or e.declaration)
        for e in extract(site / "index.html").entries
        # These two differ between versions.
        if e.name not in ("let*", "Spilled")
    ]
    assert found == [
        ("module", "Larder", "", ""),
        ("function", "parse_grams", "val-parse_grams", "string -> int option"),
        ("function", "grams", "val-grams", "?strict:bool -> string -> int"),
        ("function", "+:", "val-(+:)", "amount -> amount -> amount"),
        ("function", "weigh", "val-weigh", "amount -> float"),
        ("type", "amount", "type-amount", "type amount"),
        ("type", "jar", "type-jar", "type 'a jar"),
        ("type", "names", "type-names", "type names = string list"),
        ("type", "taste", "type-taste", "type taste"),
        ("type", "order", "type-order", "type _ order"),
        ("type", "event", "type-event", "type event = .."),
        ("exception", "Missing", "exception-Missing", "exception Missing of string"),
        ("exception", "Locked", "exception-Locked", "exception Locked"),
        ("class", "scale", "class-scale", "class scale : int -> object ... end"),
        ("constructor", "Pinch", "type-amount.Pinch", "amount"),
        ("constructor", "Grams", "type-amount.Grams", "int -> amount"),
        ("constructor", "Cups", "type-amount.Cups", "int * float -> amount"),
        ("field", "label", "type-jar.label", "'a jar -> string"),
        ("field", "contents", "type-jar.contents", "'a jar -> 'a"),
        ("constructor", "Sweet", "type-taste.Sweet", "taste"),
        ("constructor", "Sour", "type-taste.Sour", "int -> taste"),
        ("constructor", "Count", "type-order.Count", "int -> int order"),
    ]


def test_binding_operator(site):
    signature = "'a option -> ('a -> 'b option) -> 'b option"
    assert named(site / "index.html")["let*"].signature == signature


@pytest.mark.parametrize("version", ["2.1", "3.2"])
def test_extension(version):
    entry = named(SITES / version / "larder/Larder/index.html")["Spilled"]
    assert (entry.anchor, entry.signature) == ("extension-Spilled", "string -> event")


def test_docs(site):
    entries = named(site / "index.html")
    docs = {name: entry.doc.replace("<p> ", "<p>") for name, entry in entries.items()}
    assert docs["Larder"] == "<p>Keep track of food.</p>"
    assert docs["parse_grams"] == "<p>Read a weight.</p>"
    assert docs["amount"] == "<p>An amount of food.</p>"
    assert docs["Grams"] == "<p>By weight.</p>"
    assert docs["Locked"] == docs["weigh"] == ""
    assert entries["parse_grams"].since == "1.2"
    assert entries["grams"].deprecated == "Use parse_grams."


def test_nested_module(site):
    page = extract(site / "Shelf/index.html")
    assert (page.package, page.root, set(page.homes)) == ("larder", 3, {("ocaml", "Larder.Shelf")})
    assert [e.name for e in page.entries] == ["Larder.Shelf", "fetch", "insert", "size", "t"]
    [(start, length, href)] = page.entries[1].links
    assert (start, length, href.removeprefix("index.html")) == (3, 1, "#type-t")


def test_method(site):
    page = extract(site / "class-scale/index.html")
    assert page.homes == [("ocaml", "Larder")]
    assert [(e.kind, e.parent, e.name, e.anchor, e.signature) for e in page.entries] == [
        ("method", "scale", "tare", "method-tare", "float -> unit")
    ]


def test_only_a_functors_argument_is_minor(site):
    assert named(site / "Stock/argument-1-Food/index.html")["name"].is_minor
    assert extract(site / "Stock/argument-1-Food/index.html").module == "Larder.Stock.Food"
    assert not named(site / "Stock/index.html")["count"].is_minor
