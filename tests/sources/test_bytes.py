"""Encodings, control characters and names that are not text."""

import os
import shutil

import pytest
from extracts import CHAINS, named, text
from msgspec.structs import replace
from support import ROOT, SAMPLE, copy_sample, run

import hayoo
from hayoo.model.reader import RawPage
from hayoo.readers.pages import Readers
from hayoo.sources.folder import BAD_NAME
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

LABEL = (SAMPLE / "larder/Larder-Label.html").read_text()


def doc_of_unpack(content, parser):
    chains = [replace(chain, parser=parser) for chain in CHAINS]
    page = Readers(chains).extract(RawPage("/larder/Larder-Label.html", content))
    return text(named(page, "unpack")[0])


@pytest.mark.parametrize("parser", ["lxml", "html5lib"])
@pytest.mark.parametrize("encoding", ["windows-1252", "utf-8", "utf-16"])
def test_a_page_is_read_in_the_encoding_that_it_declares(parser, encoding):
    page = LABEL.replace("UTF-8", encoding).replace("Read a label", "Read “étiquette”")
    assert doc_of_unpack(page.encode(encoding), parser) == "Read “étiquette”."


@pytest.mark.parametrize("parser", ["lxml", "html5lib"])
def test_references_to_control_characters_are_spaces(parser):
    codes = [*range(32), 0xFFFE, 0xFFFF]
    forms = ("&#{};", "&#00{}", "&#x{:x};", "&#X0{:X} ")
    references = "".join(form.format(code) for form in forms for code in codes)
    page = LABEL.replace("Read a label", f"Read{references}a\fl&#97;&#x62;&#101;l &amp;#12;")
    page = page.replace("<title>", f"<title>{references}")
    assert doc_of_unpack(page.encode(), parser) == "Read a label &amp;#12;."


@pytest.mark.parametrize("site", ["sphinx/alabaster", "javadoc/17", "ocamldoc/4.13"])
def test_no_chain_loses_a_page_to_a_control_character(site):
    readers = Readers(CHAINS)
    path = max((ROOT / "tests/sites" / site).rglob("*.html"), key=os.path.getsize)
    content = path.read_bytes()
    plain, odd = (
        [entry.name for entry in readers.extract(RawPage(str(path), each)).entries]
        for each in (content, content.replace(b"</p>", b"&#12;&#1;</p>"))
    )
    assert plain == odd != []


@pytest.mark.parametrize("name", ["a\N{NO-BREAK SPACE}b", "a\N{ZERO WIDTH NON-JOINER}b"])
def test_invisible_characters_in_names_are_read_and_served(tmp_path, name):
    docs = copy_sample(tmp_path / "docs" / name, "supper")
    (docs / "Supper.html").rename(docs / f"{name}.html")
    hayoo.build(docs.parent, tmp_path / "index")
    client = create_app(Settings(str(tmp_path / "index"))).test_client()
    url = client.get("/api/search?q=cook").json["hits"][0]["url"]
    assert 'id="v:cook"' in client.get(url.partition("#")[0]).text


def test_names_that_are_not_utf8_are_counted(tmp_path):
    docs = copy_sample(tmp_path / "docs", "supper")
    shutil.copy(docs / "Supper.html", docs / "\udce9.html")
    copy_sample(docs / "\udce9", "larder")
    (docs / "link").symlink_to(copy_sample(tmp_path / "\udce8", "larder"))
    (docs / "cabal.project").write_text("packages: .")
    (docs / "\udce9/larder.cabal").write_text("name: larder")
    summary = hayoo.build(docs, tmp_path / "index")
    assert (summary.skipped[BAD_NAME], summary.counts["packages"]) == (3, 1)


@pytest.mark.parametrize(
    "words",
    [
        ["index", "\udce9"],
        ["index", SAMPLE, "--base-url", "/\udce9"],
        ["index", SAMPLE, "--index", "\udce8"],
        ["sitemap", "\udce9", "--base-url", "https://example.org"],
    ],
)
def test_arguments_that_are_not_utf8(tmp_path, words):
    copy_sample(tmp_path / "\udce9", "supper")
    done = run(*words, cwd=tmp_path)
    assert (done.returncode, "is not UTF-8" in done.stderr) == (1, True), done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "content",
    [
        b"sources: [a\0b]",
        b"sources: [a\xed\xa0\x80]",
        rb'sources: ["a\0b"]',
        rb'transforms: ["\x00"]',
        rb'sources: ["\ud800"]',
        rb'packages: {"\udce9": {category: a}}',
        rb'packages: {a: {category: "\U0000d800"}}',
        rb'sources: ["\Uffffffff"]',
    ],
)
def test_characters_that_a_configuration_cannot_hold(tmp_path, content):
    (config := tmp_path / "my.yaml").write_bytes(content)
    with pytest.raises(hayoo.HayooError, match=r"my\.yaml: not readable as YAML"):
        hayoo.build(SAMPLE, tmp_path / "index", config=config)
