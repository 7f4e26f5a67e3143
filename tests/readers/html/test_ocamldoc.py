import pytest
from extracts import extractor
from support import ROOT

SITES = ROOT / "tests" / "sites" / "ocamldoc"
extract = extractor("ocamldoc")


@pytest.fixture(params=["4.13", "5.4"])
def site(request):
    return SITES / request.param


def test_definitions(site):
    found = [
        (e.kind, e.name, e.anchor, e.signature or e.declaration)
        for e in extract(site / "Larder.html").entries
        # Its parameter is spelled '_ or _ by version.
        if e.name != "order"
    ]
    assert found == [
        ("module", "Larder", "", ""),
        ("function", "parse_grams", "VALparse_grams", "string -> int option"),
        ("function", "grams", "VALgrams", "?strict:bool -> string -> int"),
        ("function", "+:", "VAL(+:)", "amount -> amount -> amount"),
        ("function", "let*", "VAL( let* )", "'a option -> ('a -> 'b option) -> 'b option"),
        ("function", "weigh", "VALweigh", "amount -> float"),
        ("type", "amount", "TYPEamount", "type amount"),
        ("type", "jar", "TYPEjar", "type 'a jar"),
        ("type", "names", "TYPEnames", "type names = string list"),
        ("type", "taste", "TYPEtaste", "type taste = [`Sour of int | `Sweet]"),
        ("type", "event", "TYPEevent", "type event = .."),
        ("exception", "Missing", "EXCEPTIONMissing", "exception Missing of string"),
        ("exception", "Locked", "EXCEPTIONLocked", "exception Locked"),
        ("constructor", "Pinch", "TYPEELTamount.Pinch", "amount"),
        ("constructor", "Grams", "TYPEELTamount.Grams", "int -> amount"),
        ("constructor", "Cups", "TYPEELTamount.Cups", "int * float -> amount"),
        ("field", "label", "TYPEELTjar.label", "'a jar -> string"),
        ("field", "contents", "TYPEELTjar.contents", "'a jar -> 'a"),
        ("constructor", "Count", "TYPEELTorder.Count", "int -> int order"),
        ("constructor", "Spilled", "EXTENSIONSpilled", "string -> event"),
    ]


def test_docs(site):
    entries = {entry.name: entry for entry in extract(site / "Larder.html").entries}
    docs = {name: entry.doc.replace("<p> ", "<p>") for name, entry in entries.items()}
    assert docs["Larder"] == "<p>Keep track of food.</p>"
    assert docs["parse_grams"] == "<p>Read a weight.</p>"
    assert docs["grams"] == "<p>Read a weight, or fail.</p>"
    assert docs["amount"] == "<p>An amount of food.</p>"
    assert docs["Grams"] == "<p>By weight.</p>"
    assert docs["Locked"] == docs["weigh"] == ""
    assert entries["parse_grams"].since == "1.2"
    assert entries["grams"].deprecated == "Use parse_grams."


def test_nested_module(site):
    page = extract(site / "Larder.Shelf.html")
    assert (page.package, page.version, page.root) == ("larder", "1.2", 0)
    assert set(page.homes) == {("ocaml", "Larder.Shelf")}
    assert [e.name for e in page.entries] == ["Larder.Shelf", "fetch", "insert", "size", "t"]
    assert page.entries[1].links == ((3, 1, "Larder.Shelf.html#TYPEt"),)


def test_class(site):
    page = extract(site / "Larder.scale-c.html")
    assert page.module == "Larder"
    assert [(e.kind, e.parent, e.name, e.anchor, e.signature) for e in page.entries] == [
        ("method", "scale", "tare", "METHODtare", "float -> unit"),
        ("class", "", "scale", "TYPEscale", ""),
    ]


@pytest.mark.parametrize("page", ["type_Larder.html", "index_values.html", "index_modules.html"])
def test_copies_and_indexes_give_nothing(site, page):
    assert extract(site / page).entries == []
