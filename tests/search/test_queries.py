import random
import re

import pytest
from support import ROOT, SAMPLE, copy_sample, homes, names

import hayoo
from hayoo.answers.complete import complete
from hayoo.answers.index import snapshot_of

MANUAL = (ROOT / "docs/queries.md").read_text()
EXAMPLES = [
    (query.replace("\\|", "|"), first.replace("\\|", "|"))
    for _, query, first in re.findall(
        r"^\| (`+) ?(.+?) ?\1 \|.*\| `(.+)` \|$", MANUAL, re.MULTILINE
    )
]


def test_every_example_in_the_manual_is_run():
    assert len(EXAMPLES) == len(re.findall(r"^\| `", MANUAL, re.MULTILINE)) > 30


@pytest.mark.parametrize(("query", "first"), EXAMPLES)
def test_the_manual(index, query, first):
    hit = index.search(query)[0]
    assert first in (hit.name, f"{hit.module}.{hit.name}")


@pytest.mark.parametrize("fixture", ["index", "real_index"])
def test_every_name_finds_itself(request, fixture):
    index = request.getfixturevalue(fixture)
    for entry in snapshot_of(index).export():
        name, module = entry["name"], entry["module"]
        forms = [name]
        if entry["kind"] not in ("module", "package") and name[0] not in "([,":
            forms += [f"({name})", f"`{name}`", f"{module}.{name}", f"{name} +{module}"]
        for form in forms:
            assert names(index.search(form, limit=1)) == [name], form


@pytest.mark.parametrize(
    "name",
    [
        "->",
        "::",
        "=>",
        "+",
        "-",
        "~",
        "!!",
        "\\\\",
        "|",
        "AND",
        "instance",
        "∘",
        "−",
        "()",
        "(,)",
        "[]",
    ],
)
def test_names_that_look_like_syntax(index, name):
    query = snapshot_of(index).parse(name).plain
    assert (query.type_text, query.words.text) == (None, "," if name == "(,)" else name)


def test_no_string_crashes_a_search_or_a_completion(index):
    rng = random.Random(1)
    pieces = [
        *"()[]\"'`!~+-.,:_*\\#=|%{ \t\0→é\ud800",
        *[
            "->",
            "=>",
            "::",
            " AND ",
            " OR ",
            "NOT ",
            "instance ",
            "name:",
            "signature:",
            "is:",
            "kind:",
        ],
        *["size", "a", "Shelf", "Larder.", "module:", "is:exact ", " ", " ", " the ", "insret"],
    ]
    answered = 0
    for _ in range(4000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        complete(snapshot_of(index), text)
        try:
            answered += bool(index.search(text, limit=3).as_dict(explain=True)["hits"])
        except hayoo.QueryError as error:
            assert 0 <= error.position <= len(text), text
    assert answered > 300


@pytest.mark.parametrize(
    ("query", "position", "message"),
    [
        ("size AND", 8, "missing"),
        ("(size OR cook", 0, "never closed"),
        ("size OR cook)", 12, "closes no"),
        ('size "two words', 5, "never closed"),
        ("size nmae:x", 5, "Did you mean 'name'"),
        ("size kind:clas", 5, "Did you mean 'class'"),
        ("+larder Int -> ] -> a", 15, "Expected a type"),
        ("(" * 50 + "a b", 40, "nest"),
        ("a " * 70, 128, "64 words"),
    ],
)
def test_errors_give_the_position(index, query, position, message):
    with pytest.raises(hayoo.QueryError, match=message) as error:
        index.search(query)
    assert error.value.position == position


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("\ufeff  Grams\u00a0→\tDouble\r\n", "Grams -> Double"),
        ("Grams –> Double", "Grams -> Double"),
        ("scale’", "scale'"),
        ("“two weights”", '"two weights"'),
        ("size Package:Supper", "size package:supper"),
        ("size module:larder.shelf", "size +Larder.Shelf"),
    ],
)
def test_queries_as_people_type_them(index, typed, clean):
    assert homes(index.search(typed)) == homes(index.search(clean)) != []


def test_exact_then_prefix_then_parts_then_description(index):
    reasons = [hit.why[0] for hit in index.search("weigh", limit=100)]
    order = ["exact name", "start of name", "start of part of the name"]
    assert list(dict.fromkeys(reasons))[:3] == order
    assert index.search("weigh", limit=100)[-1].name.lower().find("weigh") == -1


@pytest.mark.parametrize("query", ["s", "shelf value", "a -> b", "+Larder"])
def test_pages_neither_overlap_nor_skip(index, query):
    whole = index.search(query, limit=500)
    pages = [index.search(query, offset=start, limit=3) for start in range(0, whole.total, 3)]
    assert [hit.url for page in pages for hit in page] == [hit.url for hit in whole]
    assert whole.total == len(whole) > 3


def test_a_typo_is_corrected_and_the_reply_says_so(index):
    results = index.search("decltuter +larder")
    assert (names(results), results.corrected) == (["declutter"], "declutter +larder")
    assert index.search("declutter").corrected is None
    assert index.search("remove duplcate entries").corrected == "remove duplicate entries"


@pytest.mark.parametrize(
    ("query", "suggestion"),
    [("size +ladrer", "size +larder"), ("size +Larder.Shefl", "size +Larder.Shelf")],
)
def test_an_unknown_scope_gives_no_hits_and_a_suggestion(index, query, suggestion):
    results = index.search(query)
    assert (results.total, results.suggestion) == (0, suggestion)
    assert names(index.search("size +larder +unheard-of")) == ["size"]


def test_reexports_merge_under_the_module_to_import(index):
    (hit,) = index.search("!empty is:exact")
    assert (hit.module, hit.package) == ("Larder", "larder")
    assert set(hit.also_in) == {
        f"Larder.Shelf{end}" for end in ("", ".Lazy", ".Strict", ".Internal")
    }
    assert "Supper" in index.search("weigh")[0].also_in
    assert homes(index.search("weigh +supper"))[0] == "Supper.weigh"
    assert homes(index.search("empty +Larder.Shelf.Strict")) == ["Larder.Shelf.Strict.empty"]


def test_twins_with_different_sources_stay_apart(index):
    assert homes(index.search("insert is:exact")) == ["Larder.insert", "Larder.Shelf.Strict.insert"]


@pytest.mark.parametrize(
    "link", ['<a href="file:///x/larder-1.2.16/src" class="link">Source</a>', ""]
)
def test_reexports_merge_without_a_precise_source_link(tmp_path, link):
    page = copy_sample(tmp_path / "docs") / "supper/Supper.html"
    page.write_text(re.sub(r'<a href="file:[^"]*" class="link">Source</a>', link, page.read_text()))
    hayoo.build(tmp_path / "docs", tmp_path / "index")
    index = hayoo.open(tmp_path / "index")
    assert homes(index.search("weigh is:exact")) == ["Larder.weigh"]
    assert len(index.search("size is:exact")) == 2


def test_internal_and_deprecated_entries_sink(index):
    assert set(names(index.search("kind:function", limit=100))[-2:]) == {"unsafeRows", "ounces"}


def test_preferred_modules_come_from_the_configuration(tmp_path):
    (tmp_path / "my.yaml").write_text("ranking: {preferred_modules: {'*.Strict': 1}}")
    hayoo.build(SAMPLE, tmp_path / "index", config=tmp_path / "my.yaml")
    assert homes(hayoo.open(tmp_path / "index").search("insert"))[0] == "Larder.Shelf.Strict.insert"


def test_an_explanation_adds_up(index):
    by_type = index.search("[Item] -> Grams")[0].as_dict(explain=True)["explain"]
    assert sum(by_type["parts"].values()) == pytest.approx(by_type["score"], abs=0.01)
    by_name = index.search("size")[0].as_dict(explain=True)["explain"]
    assert by_name["parts"]["match"] == pytest.approx(10_000)
    assert by_name["parts"]["importance"] * 10_000 == pytest.approx(by_name["score"], rel=0.001)


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("sho", ["shout", "shout_twice", "shoppingList"]),
        ("+supper sho", ["+supper shoppingList"]),
        ("remove dupl", ["remove duplicate"]),
        ("Larder.Label.unp", ["Larder.Label.unpack"]),
        ("Int -> Gr", ["Int -> Grams"]),
        ("cook +s", ["cook +supper"]),
        ("unpack +Larder.", ["unpack +Larder.Label"]),
        ("size ", []),
    ],
)
def test_completions_respect_the_rest_of_the_query(index, typed, completed):
    assert sorted(found.query for found in complete(snapshot_of(index), typed)) == sorted(completed)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("IO Day", "Larder.getCurrentTime"),
        ("Read a Label", "Larder.Label.unpack"),
        ("Grams -> Double -- imperial", "Larder.ounces"),
        ("empty -Larder.Shelf.Internal", "Larder.empty"),
        ("size +supper-0.3", "Supper.size"),
        ("L.Label -> String", "Larder.Label.unpack"),
    ],
)
def test_queries_that_could_be_read_another_way(index, query, first):
    assert homes(index.search(query))[0] == first


def test_an_unknown_qualifier_gets_a_suggestion(index):
    assert index.search("Larder.Lable.unpack").suggestion == "Larder.Label.unpack"


def test_an_instance_listed_on_many_pages_is_one_hit(real_index):
    assert homes(real_index.search("instance Eq Grams")) == ["Larder.Measure.Eq Grams"]


def test_a_listing_is_ranked_in_an_index_with_no_instances(tmp_path):
    hayoo.build(ROOT / "tests/sites/rustdoc/1.95", tmp_path / "index")
    scores = [hit.score for hit in hayoo.open(tmp_path / "index").search("kind:function")]
    assert scores[0] > scores[-1] >= 1


def test_one_word_is_read_as_it_is_with_a_space_after_it(index):
    snapshot, rng = snapshot_of(index), random.Random(19)
    words = ["new", "instance", "forall", "def", "fn", "operator", "how", "and", "IO", "1", "a1"]
    for word in words + ["".join(rng.choices("abAB1", k=rng.randint(1, 4))) for _ in range(200)]:
        spaced = [each._replace(text=word) for each in snapshot.parse(f"{word} ").readings]
        assert snapshot.parse(word).readings == spaced
