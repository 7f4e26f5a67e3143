import pytest
from extracts import extractor
from support import ROOT

SITES = ROOT / "tests" / "sites" / "javadoc"
extract = extractor("javadoc")


@pytest.fixture(params=["8", "11", "17", "25"])
def version(request):
    return request.param


def read(version, page):
    return extract(SITES / version / ("" if version == "8" else "larder.core") / page)


def description(entry):
    return entry.doc.partition("<dl>")[0].strip()


def heading(entry):
    """Older versions spell out the types that they cannot link to."""
    written = entry.signature or entry.declaration
    return written.replace("java.lang.", "").replace("java.util.", "").replace("java.io.", "")


def test_package_is_the_module_or_else_the_title(version):
    page = read(version, "larder/units/Unit.html")
    expected = ("larder", "1.2", 2) if version == "8" else ("larder.core", "1.2", 3)
    assert (page.package, page.version, page.root) == expected
    assert set(page.homes) == {("java", "larder.units")}


def test_class_and_members(version):
    entries = read(version, "larder/Shelf.html").entries
    assert [(e.kind, e.name, description(e)) for e in entries] == [
        ("class", "Shelf", "Holds items in order."),
        ("field", "LIMIT", "The most that a shelf holds."),
        ("constructor", "Shelf", "Makes an empty shelf."),
        ("method", "fetch", "Finds an item."),
        ("method", "insert", "Adds an item."),
        ("method", "insert", "Adds several items."),
        ("method", "size", ""),
        ("method", "count", "Counts the items."),
        ("method", "of", "Fills a shelf."),
        ("method", "parseGrams", "Reads a weight."),
    ]
    assert {(e.parent, e.owner) for e in entries[1:]} == {("Shelf", "Shelf<T>")}
    assert {e.name: e.since for e in entries if e.since} == {"Shelf": "1.0", "fetch": "1.1"}
    assert {e.name: e.deprecated for e in entries if e.deprecated} == {"count": "Use size."}


def test_headings_have_no_annotations(version):
    assert [heading(entry) for entry in read(version, "larder/Shelf.html").entries] == [
        "public class Shelf<T> extends Object",
        "public static final int LIMIT",
        "public Shelf(String label)",
        "public T fetch(int position) throws IOException",
        "public void insert(T item)",
        "public void insert(int position, List<? extends T> items)",
        "public int size()",
        "public int count()",
        "public static <E extends Comparable<E>> Shelf<E> of(E... items)",
        "public static Optional<Integer> parseGrams(String text)",
    ]


def test_anchors_are_not_the_erased_ones(version):
    anchors = [entry.anchor for entry in read(version, "larder/Shelf.html").entries]
    assert anchors[:5] == (
        ["", "LIMIT", "Shelf-java.lang.String-", "fetch-int-", "insert-T-"]
        if version == "8"
        else ["", "LIMIT", "<init>(java.lang.String)", "fetch(int)", "insert(T)"]
    )


def test_nested_type(version):
    entries = read(version, "larder/Shelf.Watcher.html").entries
    assert [(e.kind, e.parent, e.name, e.owner) for e in entries] == [
        ("interface", "Shelf", "Watcher", ""),
        ("method", "Shelf.Watcher", "added", "Shelf.Watcher<T>"),
    ]


def test_enum_and_annotation(version):
    entries = read(version, "larder/units/Unit.html").entries
    assert [(e.kind, heading(e), e.owner) for e in entries] == [
        ("enum", "public enum Unit extends Enum<Unit>", ""),
        ("constant", "public static final Unit GRAMS", ""),
        ("method", "public static Unit[] values()", ""),
        ("method", "public static Unit valueOf(String name)", ""),
    ]
    annotation, days = read(version, "larder/units/Perishable.html").entries
    assert (annotation.kind, annotation.deprecated) == ("annotation", "All food does.")
    assert annotation.declaration == "public @interface Perishable"
    assert (days.kind, days.name, description(days)) == ("element", "days", "How long it keeps.")


def test_java_package_is_a_module(version):
    page = read(version, "larder/units/package-summary.html")
    assert [(e.kind, e.name, description(e)) for e in page.entries] == [
        ("module", "larder.units", "Ways to measure.")
    ]
    assert page.homes == [("java", "larder.units")]


@pytest.mark.parametrize("version", ["11", "17", "25"])
def test_java_module_is_a_package(version):
    (entry,) = read(version, "module-summary.html").entries
    assert (entry.kind, entry.name) == ("package", "larder.core")
    assert description(entry) == "Keeps track of food."


def test_other_pages_give_nothing(version):
    assert extract(SITES / version / "index.html").entries == []
    assert read(version, "larder/units/class-use/Unit.html").entries == []
