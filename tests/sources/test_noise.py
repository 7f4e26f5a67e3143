import os
import shutil

import pytest
from support import ROOT, copy_sample, run
from website import website

import hayoo
from hayoo.sources import noise

SITES = ROOT / "tests/sites"


@pytest.fixture
def docs(tmp_path):
    """Haddock's listings, a Sphinx page and a guide all have paths that Haddock skips."""
    docs = copy_sample(tmp_path / "docs/supper", "supper").parent
    (docs / "supper/src").mkdir(exist_ok=True)
    for number in range(20):
        (docs / f"supper/src/M{number}.html").write_text("<html><pre>listed = 1</pre></html>")
    with (docs / "supper/index.html").open("a") as page:
        page.write('<a href="src/M1.html">Source</a>')
    (docs / "manual/src").mkdir(parents=True)
    sphinx = SITES / "sphinx/alabaster"
    shutil.copy(sphinx / "api/python.html", docs / "manual/src")
    front = (sphinx / "index.html").read_text().replace("api/python", "src/python")
    (docs / "manual/index.html").write_text(front.replace("</body>", '<a href="genindex.html">'))
    shutil.copy(sphinx / "index.html", docs / "manual/genindex.html")
    (docs / "supper/notes").mkdir()
    for name in ("intro", "frames"):
        text = f"<title>{name}</title><h1>On {name}</h1><p>Hang the {name} straight.</p>"
        (docs / f"supper/notes/{name}.html").write_text(f"{text}<a href='frames.html'>More</a>")
    links = ("supper/index.html", "manual/index.html", "supper/notes/intro.html")
    (docs / "index.html").write_text("".join(f"<a href='{link}'>Go</a>" for link in links))
    return docs


def indexed_pages():
    index = hayoo.open(os.environ["HAYOO_INDEX"])
    queries = ("language:python", "frames", "listed", "cook")
    hits = (hit for query in queries for hit in index.search(query))
    return {"/".join(hit.url.partition("#")[0].split("/")[-2:]) for hit in hits}


def check_pages():
    pages = indexed_pages()
    assert {"src/python.html", "notes/frames.html", "supper/Supper.html"} <= pages
    assert not any(page.startswith("src/M") or "genindex" in page for page in pages)


def test_a_page_is_left_out_only_by_its_own_generator(docs, monkeypatch):
    opened, read = [], noise.read_page
    monkeypatch.setattr(noise, "read_page", lambda *given: opened.append(given) or read(*given))
    summary = hayoo.build(docs, os.environ["HAYOO_INDEX"], prose=True)
    check_pages()
    assert summary.skipped[noise.NOISE] == len([*docs.glob("supper/src/*.html")]) + 2
    assert sum(page.name.startswith("M") for _, page, _ in opened) == 1


def test_a_crawl_fetches_what_only_another_generator_skips(docs):
    pages = {f"/{path.relative_to(docs)}": path.read_bytes() for path in docs.rglob("*.html")}
    with website(pages) as site:
        run("index", f"{site.url}/index.html", "--prose", "--delay", 0, check=True)
    check_pages()
    assert not {"/supper/src/M1.html", "/manual/genindex.html"} & {*site.paths()}


def test_a_site_may_lie_in_a_folder_that_its_generator_skips(tmp_path):
    copy_sample(tmp_path / "docs/src", "supper")
    (tmp_path / "docs/index.html").write_text("<p>Welcome</p>")
    hayoo.build(tmp_path / "docs", os.environ["HAYOO_INDEX"])
    assert "src/Supper.html" in indexed_pages()
