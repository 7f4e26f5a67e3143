"""Code and English stay in order in hits that run from right to left."""

import random
from html import unescape

import pytest
from browsing import new_page
from playwright.sync_api import expect
from support import query_server

import hayoo
from hayoo.index.format.doctext import without_tags
from hayoo.web import bidi

PAGE = """<html lang="ar" dir="rtl"><meta charset="utf-8"><title>المخزن</title>
<h2 id="jars">2.1. قائمة الجرار: <code>/etc/jars</code></h2>
<p>نحفظ الجرار في الملف <code>/etc/jars</code> ونعرضها بالخيار <code>-i</code> كل يوم.</p>
<p>Nobody has translated this paragraph about <a href="#jars">قائمة الجرار في المخزن</a> yet.</p>
<p>Larder يقرأ الملف ~/.larder عند البدء.</p>
<pre>$ larder --list ./</pre>
<ul><li>غطاء لكل جرة</li><li>One lid for each jar.</li></ul>
<h2 id="lids">الأغطية</h2><p>نكتب التاريخ بالقلم على كل غطاء، ونحفظ الأغطية في المخزن البارد.</p>
"""
# The characters of each occurrence of a text in an element, as they lie from left to right.
AS_SEEN = """(element, text) => {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), characters = [];
  for (let node; (node = walker.nextNode()); ) {
    for (let at = 0; at < node.length; at++) {
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      characters.push([range.getBoundingClientRect().left, node.data[at]]);
    }
  }
  const start = element.textContent.indexOf(text);
  const found = characters.slice(start, start + text.length);
  return found.sort(([a], [b]) => a - b).map(([, character]) => character).join("");
}"""


@pytest.fixture(scope="module")
def hit(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("arabic")
    (folder / "docs").mkdir()
    (folder / "docs/index.html").write_text(PAGE)
    hayoo.build([folder / "docs"], folder / "index", jobs=1)
    with query_server(folder / "index") as url, new_page(browser) as page:
        page.goto(f"{url}/?q=قائمة jars")
        page.locator("summary").first.click()
        yield page.locator(".hit").first


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("h2", "/etc/jars"),
        (".snippet", "/etc/jars"),
        (".snippet", "-i"),
        (".doc", "/etc/jars"),
        (".doc", "-i"),
        (".doc", "~/.larder"),
        (".doc", "$ larder --list ./"),
        (".doc", "yet."),
        (".doc", "each jar."),
    ],
)
def test_code_and_english_read_from_left_to_right(hit, part, text):
    assert hit.locator(part).evaluate(AS_SEEN, text) == text


@pytest.mark.slow
def test_arabic_runs_from_right_to_left_though_it_starts_in_latin(hit):
    for text in ("Larder يقرأ", "غطاء لكل جرة"):
        expect(hit.locator(".doc").get_by_text(text)).to_have_css("direction", "rtl")


@pytest.mark.parametrize(
    ("text", "run"),
    [
        ("الملف: /etc/jars.", "/etc/jars"),
        ("2.1. ls -l /tmp/ يعرض", "ls -l /tmp/"),
        ("لغة C++، مثلاً", "C++"),
        ("الدالة open() تفتح", "open()"),
        ("الخيار (--all مثلاً)", "--all"),
        ('ملفات "*.deb" فقط', "*.deb"),
    ],
)
def test_a_run_of_code_leaves_the_sentence_its_punctuation(text, run):
    assert unescape(bidi.isolated(text)) == text.replace(run, f'<bdi dir="ltr">{run}</bdi>')


def test_isolating_changes_no_text_and_lets_no_markup_in():
    rng = random.Random(0)
    pieces = [*" /-.()[]{}<>&'\"$1", "جرة", "jar", "<b>", "&lt;"]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 12)))
        html = str(bidi.isolated(text)).replace('<bdi dir="ltr">', "").replace("</bdi>", "")
        assert ("<" not in html, unescape(html)) == (True, text)


def test_directing_keeps_the_text_of_the_docs():
    html = "جرة &lt;b&gt; -i<ul><li><code>a &amp; b</code></li></ul>The end.<pre>x</pre>"
    assert without_tags(bidi.directed(html, "ar")) == without_tags(html)
