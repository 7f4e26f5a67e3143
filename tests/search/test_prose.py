"""Which words of a query decide among sections, and in which human language they are read."""

import pytest
from support import names

import hayoo

ENGLISH = "You set the jars on the shelf and use them in the winter, when the garden gives little."
GERMAN = (
    "Man kann die Gläser im Keller einstellen und sie im Winter holen, wenn nichts mehr wächst."
)
# Its translator has left a quotation.
ARABIC = "نحفظ الجرار في المخزن البارد طوال الصيف، ونكتب التاريخ بالقلم على كل غطاء: set the lid."
UNTRANSLATED = (
    "The dial on the wall keeps the cellar cool, and it should stay below twelve degrees."
)
PAGES = {
    "en": {
        "Thermostat": UNTRANSLATED,
        "Smoking with oak": "Chips of oak burn slowly, and give a mild taste.",
        "How Brine Works": "This shows how to use salt, and how much of it to use.",
        "Paper labels": "Write the date on paper labels.",
        "What is brine": "Brine is salt water.",
        "Brine": "Brine keeps, so make more brine than one jar needs.",
        **{f"Shelf {n}": f"{ENGLISH} {n}" for n in range(12)},
    },
    "de": {
        "Kellerheizungen": UNTRANSLATED,
        "Lüften": f"{GERMAN} Das spart die Kellerheizung.",
        "Paper Labels": f"{GERMAN} Im Handel heißen sie Paper Labels.",
        **{f"Regal {n}": f"{GERMAN} {n}" for n in range(8)},
    },
    "ar": {
        "منظم الحرارة": UNTRANSLATED,
        **{f"رف {n}": f"{ARABIC} منظم الحرارة {n}" for n in range(8)},
    },
}
# Another manual, which makes the first one's words rare in English.
OTHER_SUBJECTS = {f"Knot {n}": f"Pull both ends of rope {n}." for n in range(300)}


@pytest.fixture(scope="module", params=[{}, OTHER_SUBJECTS], ids=["alone", "beside more English"])
def index(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prose")
    for language, sections in (PAGES | {"en": PAGES["en"] | request.param}).items():
        body = "".join(
            f"<h2 id=s{n}>{heading}</h2><p>{text}</p>"
            for n, (heading, text) in enumerate(sections.items())
        )
        (folder / language).mkdir()
        page = f"<html lang={language}><meta charset=utf-8><title>1</title>{body}"
        (folder / language / "index.html").write_text(page)
    hayoo.build([folder / language for language in PAGES], folder / "index", jobs=1)
    return hayoo.open(folder / "index")


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("set the thermostat", "Thermostat"),
        ("how to use oak", "Smoking with oak"),
        ("why should I use oak", "Smoking with oak"),
        ("Kellerheizung einstellen", "Kellerheizungen"),
        ("كيفية ضبط منظم الحرارة", "منظم الحرارة"),
    ],
)
def test_the_rare_word_decides(index, query, first):
    assert names(index.search(query))[0] == first


def test_common_words_alone_find_nothing_beside_a_rare_one(index):
    assert names(index.search("set the thermostat")) == ["Thermostat"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("منظم الحرارة", "منظم الحرارة"),
        ("حرارة", "منظم الحرارة"),
        ("Kellerheizung", "Kellerheizungen"),
        ("die Kellerheizung dial", "Kellerheizungen"),
    ],
)
def test_a_translated_heading_finds_its_untranslated_text(index, query, first):
    hit = index.search(query)[0]
    assert (hit.name, hit.language) == (first, "en")


@pytest.mark.parametrize("query", ["dial", "cool cellar"])
def test_the_original_comes_before_its_untranslated_copies(index, query):
    original, *copies = names(index.search(query))
    assert (original, set(copies)) == ("Thermostat", {"Kellerheizungen", "منظم الحرارة"})


def test_a_translation_that_quotes_english_comes_after_it(index):
    assert [hit.language for hit in index.search("paper labels")] == ["en", "de"]


def test_stop_words_tell_headings_apart(index):
    assert names(index.search("brine"))[0] == "Brine"
    assert names(index.search("what is brine"))[0] == "What is brine"


def test_a_query_of_question_words_is_still_searched(index):
    assert names(index.search("how")) == ["How Brine Works"]


def test_negated_words_exclude_only_what_has_them_all(index):
    assert "Thermostat" in names(index.search("dial NOT (set thermostat)"))
