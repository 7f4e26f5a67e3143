"""Guides, plain sites, documents, human languages and page policies."""

import os
import shutil
import time

import pytest
from support import ROOT, copy_sample, names, run
from website import links, website

import hayoo
from hayoo.answers.index import snapshot_of
from hayoo.index.config import resolve_config
from hayoo.index.format.analysis import Analyzer
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

GUIDE = """<!DOCTYPE html><html lang="en"><head><title>Keeping food</title>
<meta name="keywords" content="pantry"></head><body>
<nav><a href="x.html">Zebra menu</a></nav><div class="sidebar"><h3>Zebra topics</h3></div>
<p>A preface on cupboards.</p>
<section id="jars"><h1>Jars <a href="#jars">¶</a></h1><p>Seal the lids tightly.</p>
<div><h2><a name="boil"></a>Boiling</h2></div>Sterilising takes ten minutes. Then declutter.
<h2 id="labels">Labels</h2><table><tr><td>ink</td><td>paper</td></tr></table></section>
<footer>Zebra rights reserved</footer></body></html>"""
ENGLISH = "The jars are kept on the lower shelf, where it is dark and cool all through the summer. "
GERMAN = "Die Gläser stehen im unteren Regal, wo es den ganzen Sommer über dunkel und kühl bleibt. "
ARABIC = "نحفظ الجرار في المخزن البارد طوال الصيف، ونكتب التاريخ بالقلم على كل غطاء قبل التخزين. "
JAPANESE = "瓶は夏の間ずっと暗くて涼しい下の棚に保存します。ラベルには日付を書いてください。"


def page(heading, text, attributes=""):
    return f"<html {attributes}><title>{heading}</title><h1 id=top>{heading}</h1><p>{text}"


def pdf(*pages):
    """Write the smallest PDF that has a line of text on each page."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for text in pages:
        stream = f"BT /F 12 Tf 20 700 Td ({text}) Tj ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/Resources{font}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode()


@pytest.fixture
def build(tmp_path):
    def build(files, config="", **options):
        for name, content in files.items():
            path = tmp_path / "manual" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        (tmp_path / "hayoo.yaml").write_text(config)
        build.summary = hayoo.build(
            tmp_path / "manual", tmp_path / "index", config=tmp_path / "hayoo.yaml", **options
        )
        return hayoo.open(tmp_path / "index")

    return build


def test_a_page_is_split_by_heading_without_its_menus(build):
    index = build({"guide.html": GUIDE})
    sections = [e for e in snapshot_of(index).export() if e["kind"] == "section"]
    assert [(e["name"], e["url"].partition("#")[2], e["owner"]) for e in sections] == [
        ("Keeping food", "", None),
        ("Jars", "jars", None),
        ("Boiling", "boil", "Jars"),
        ("Labels", "labels", "Jars"),
    ]
    assert {(e["package"], e["language"], e["parent"]) for e in sections} == {
        ("manual", "en", "Keeping food")
    }
    assert names(index.search("zebra")) == []


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("sterilised", ["Boiling"]),
        ("how to seal a lid", ["Jars"]),
        ("steril", ["Boiling"]),
        ("paper", ["Labels"]),
        ('"the lids tightly"', ["Jars"]),
        ("headings:label", ["Labels"]),
        ("raw:lids", ["Jars"]),
        ("raw:lid NOT raw:lids", []),
        ("title:food keywords:pantry content:cupboard", ["Keeping food"]),
        ("lids OR minutes NOT ten", ["Jars"]),
    ],
)
def test_searching_sections(build, query, found):
    assert names(build({"guide.html": GUIDE}).search(query)) == found


def test_beside_an_api_prose_needs_the_flag_and_ranks_below_names(build, tmp_path):
    copy_sample(tmp_path / "manual" / "api")
    assert names(build({"guide.html": GUIDE}).search("sterilising")) == []
    assert build.summary.skipped["prose page, which --prose would index"] == 1
    assert names(build({}, prose=True).search("declutter"))[:2] == ["declutter", "Boiling"]
    assert names(build({}).search("sterilising")) == ["Boiling"]
    assert (
        run("index", tmp_path / "manual", "--no-prose", "--index", tmp_path / "index").returncode
        == 0
    )
    assert names(hayoo.open(tmp_path / "index").search("sterilising")) == []


def test_a_site_that_gains_an_api_loses_its_prose_and_an_unchanged_one_is_not_read(build, tmp_path):
    build({"guide.html": GUIDE})
    build({})
    assert (build.summary.extracted_pages, build.summary.changed) == (0, False)
    copy_sample(tmp_path / "manual" / "api")
    assert names(build({}).search("sterilising")) == []


def test_a_generators_guides_join_its_package(tmp_path):
    hayoo.build(ROOT / "tests/sites/sphinx/alabaster", tmp_path, prose=True)
    sections = hayoo.open(tmp_path).search("kind:section")
    assert {hit.package for hit in sections} == {"larder-tools"}
    assert not any("parse_grams(" in hit.doc for hit in sections)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_documents(build, encoding):
    notes = "Pickles\r\n=======\r\n\r\nUse <b>vinegar</b> from Åland.\r\n".encode(encoding)
    index = build(
        {"notes.txt": notes, "book.pdf": pdf("On brine", "On smoking"), "bad.pdf": b"%PDF-"}
    )
    (hit,) = index.search("åland")
    assert (hit.name, hit.summary) == ("Pickles", "Use <b>vinegar</b> from Åland.")
    assert index.search("smoked")[0].url.endswith("/book.pdf#page=2")
    assert build.summary.skipped == {"unreadable PDF": 1}


def test_a_plain_site_is_crawled_once_with_its_documents(tmp_path):
    def in_latin_1(handler):
        body = page("Käse", GERMAN).encode("latin-1")
        handler.reply(200, body, Content_Type="text/html; charset=iso-8859-1")

    pages = {"/": links("guide.html", "book.pdf", "de.html"), "/guide.html": GUIDE.encode()}
    with website(pages | {"/book.pdf": pdf("On brine"), "/de.html": in_latin_1}) as site:
        assert run("index", site.url, "--delay", 0, "--index", tmp_path / "index").returncode == 0
    index = hayoo.open(tmp_path / "index")
    assert index.search("brine")[0].url == f"{site.url}/book.pdf#page=1"
    assert names(index.search("Gläser")) == ["Käse"]
    assert [visit.path for visit in site.visits].count("/guide.html") == 1


@pytest.fixture
def translations(build):
    return build(
        {
            "a.html": page("Shelves", ENGLISH * 3),
            "b.html": page("Regale", GERMAN * 3),
            "c.html": page("APT الرفوف", ARABIC * 3),
            "d.html": page("棚", JAPANESE * 3, "lang=ja-JP><meta charset=shift_jis").encode("sjis"),
            "e.html": page("الماری", "کتابیں اور کاغذ الماری میں ہیں", "lang=UR"),
            "fr-FR/a.html": page("Shelves", ENGLISH * 3),
        }
    )


@pytest.mark.parametrize(
    ("query", "language", "file"),
    [
        ("keeping a jar on the shelf", "en", "manual/a.html"),
        ("die kühlen Regale", "de", "b.html"),
        ("GLA\u0308SER", "de", "b.html"),
        ("مخزن", "ar", "c.html"),
        ("وَالقَلَم", "ar", "c.html"),
        ("تاريـــخ للغطاء", "ar", "c.html"),
        ("保存", "ja", "d.html"),
        ("ﾗﾍﾞﾙ", "ja", "d.html"),
        ("涼しい棚に保存", "ja", "d.html"),
        ("كتابين", "ur", "e.html"),
    ],
)
def test_each_page_is_read_in_its_language(translations, query, language, file):
    (hit,) = translations.search(query)
    assert (hit.language, hit.url.endswith(f"{file}#top")) == (language, True)


@pytest.mark.parametrize(
    ("words", "stem"),
    [
        ("شبكة الشبكة والشبكة بالشبكة للشبكة فالشبكة كالشبكة وللشبكة لشبكة", "شبكه"),
        ("كتاب الكتاب والكتاب بكتاب", "كتاب"),
        ("بيانات البيانات وبيانات للبيانات", "بيانات"),
        ("وقت الوقت", "وقت"),
        ("مستخدمون المستخدمون", "مستخدمون"),
    ],
)
def test_the_arabic_stemmer_strips_only_prefixes(words, stem):
    content = next(c for c in resolve_config({}).contexts if c.name == "content")
    assert set(Analyzer(content.tokeniser, "ar").terms(words)) == {f"ar:{stem}"}


def test_right_to_left_text_is_marked_and_highlighted(translations, tmp_path):
    client = create_app(Settings(str(tmp_path / "index"))).test_client()
    shown = client.get("/", query_string={"q": "مخزن"}).text
    assert '<h2 class="section" lang="ar" dir="rtl">' in shown
    assert "<mark>المخزن</mark>" in shown


POLICY_PAGES = {
    "good.html": page("Good", ENGLISH * 3),
    "german.html": page("German", "jars " + GERMAN * 3),
    "rude.html": page("Rude", ENGLISH * 3 + "Lorem  Ipsum, lorem ipsum."),
    "old.html": page("Old", ENGLISH * 3),
    "huge.html": page("Huge", ENGLISH * 3) + "<!--" + "x" * 9000 + "-->",
}
POLICIES = [
    ("German", "language_share", "wanted: [EN-gb]"),
    ("Rude", "unwanted_words", "words: {lorem ipsum: 0.4, jar: 1}"),
    ("Old", "age", "half_life_days: 100"),
    ("Huge", "size", "most_bytes: 1000"),
]


@pytest.mark.parametrize(("loser", "policy", "settings"), POLICIES)
def test_a_policy_excludes_a_page_or_lowers_it(build, tmp_path, loser, policy, settings):
    def scores(index):
        return {hit.name: hit.score for hit in index.search("jars")}

    build(POLICY_PAGES)
    os.utime(tmp_path / "manual/old.html", (0, time.time() - 400 * 86400))
    before = scores(build({}))
    assert len(before) == 5
    after = scores(build({}, f"policies: {{{policy}: {{{settings}, weight: 1}}}}"))
    assert [name for name in before if after[name] < before[name]] == [loser]
    left = scores(build({}, f"policies: {{{policy}: {{{settings}, threshold: 0.5}}}}"))
    assert before.keys() - left.keys() == {loser}
    assert build.summary.skipped == {f"page that the policy {policy} excludes": 1}


def test_a_policy_without_effect_is_refused(build):
    with pytest.raises(
        hayoo.HayooError, match=r"policies\.age: give it a 'threshold' or a 'weight'"
    ):
        build(POLICY_PAGES, "policies: {age: {half_life_days: 5}}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", '<div class="section" id="menu"><h2>Menu</h2><p>The ferret.</div>'),
        ("a.html", '<h1>Tabs</h1><div role="tabpanel" hidden>The ferret.</div>'),
        ("a.html", "<h2><button>The ferret</button></h2><p>Folded away."),
        ("a.html", '<div class="sidebar"><h1>All of it</h1><p>One.<p>The ferret.</div>'),
        ("a.html", "<html lang=fr><h1>Le FÉRRÊT</h1><p>Un animal."),
        ("a.txt", "Bell \x07 \x1b[0m \ufffe ferret"),
        ("src/a.html", "<h1>Sources</h1><p>The ferret."),
        ("chapter-1/a.html", "<h1>One</h1><p>The ferret."),
    ],
)
def test_text_that_is_easy_to_lose(build, name, content):
    others = {"chapter-2/a.html": GUIDE} if "chapter" in name else {"index.html": GUIDE}
    assert len(build({name: content, **others}).search("ferret")) == 1


def test_a_heading_in_plain_text_needs_no_blank_line(build):
    index = build({"notes.txt": "Brine\n-----\nSalt water.\nSmoke\n=====\nOak chips."})
    assert (names(index.search("salt")), names(index.search("oak"))) == (["Brine"], ["Smoke"])


def test_a_long_section_is_cut_even_inside_a_wrapper(build):
    index = build({"a.html": f"<h1>Book</h1><div>{f'<p>{ENGLISH}</p>' * 1000}</div>"})
    sizes = [len(entry["doc"]) for entry in snapshot_of(index).export()]
    assert sum(sizes) > 1000 * len(ENGLISH) > 3 * max(sizes)


def test_a_guide_made_by_an_api_generator_is_prose(build, tmp_path):
    head = (ROOT / "tests/sites/typedoc/0.28/classes/Shelf.html").read_text().partition("<body")[0]
    shutil.copytree(ROOT / "tests/sites/typedoc/0.28", tmp_path / "manual")
    index = build(
        {"documents/Keeping.html": f"{head}<h1>Keeping</h1><p>{ENGLISH * 5}</html>"}, prose=True
    )
    assert [(hit.name, hit.package) for hit in index.search("summer")] == [("Keeping", "larder")]


def test_a_language_must_be_given_by_its_code(build):
    with pytest.raises(hayoo.HayooError, match="'english' is no language code"):
        build(POLICY_PAGES, "policies: {language_share: {wanted: [english], threshold: 0.5}}")
