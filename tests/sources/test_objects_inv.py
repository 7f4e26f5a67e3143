import io
import random
import re
import shutil
from pathlib import Path

import pytest
from support import ROOT, replace_in_pages
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter
from website import status, website

import hayoo
from hayoo.sources.objects_inv import parse_objects_inv

SITES = ROOT / "tests" / "sites"
# Its titles give neither the name nor the version.
GERMAN = SITES / "sphinx/manual-de"


def packages(source, tmp_path):
    hayoo.build(source, tmp_path / "index")
    return [(hit.name, hit.version) for hit in hayoo.open(tmp_path / "index").search("is:package")]


def header(project, version):
    return f"# Sphinx inventory version 2\n# Project: {project}\n# Version: {version}\n".encode()


def served(site):
    return {f"/en/stable/{file.name}": file.read_bytes() for file in site.iterdir()}


@pytest.fixture
def site(tmp_path):
    return shutil.copytree(GERMAN, tmp_path / "store/en/stable")


def test_a_folder_and_a_change_of_the_file_alone(site, tmp_path):
    assert packages(site, tmp_path) == [("shop", "1.4")]
    (site / "objects.inv").write_bytes(header("Shop", "1.5"))
    assert packages(site, tmp_path) == [("shop", "1.5")]


def test_an_archive(site, tmp_path):
    archive = shutil.make_archive(tmp_path / "pages", "zip", tmp_path / "store")
    assert packages(archive, tmp_path) == [("shop", "1.4")]


def test_a_warc_file(tmp_path):
    with (tmp_path / "site.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for path, body in served(GERMAN).items():
            kind = "text/html" if path.endswith(".html") else "application/octet-stream"
            headers = StatusAndHeaders("200 OK", [("Content-Type", kind)], protocol="HTTP/1.1")
            url, content = f"https://docs.example.org{path}", io.BytesIO(body)
            writer.write_record(
                writer.create_warc_record(url, "response", content, http_headers=headers)
            )
    assert packages(tmp_path / "site.warc.gz", tmp_path) == [("shop", "1.4")]


def crawled(pages, tmp_path):
    with website(pages) as host:
        config = tmp_path / "hayoo.yaml"
        config.write_text(f"sources: [{{location: '{host.url}/en/stable/index.html', delay: 0}}]")
        summary = hayoo.build([], tmp_path / "index", config=config)
    hit = hayoo.open(tmp_path / "index").search("SHOP_HOME")[0]
    return hit.package, hit.version, summary, host.paths()


def test_a_crawl(tmp_path):
    package, version, _, paths = crawled(served(GERMAN), tmp_path)
    assert (package, version, paths.count("/en/stable/objects.inv")) == ("shop", "1.4", 1)


def test_a_second_crawl_sees_a_new_version(tmp_path):
    with website(served(GERMAN)) as host:
        config = tmp_path / "hayoo.yaml"
        config.write_text(f"sources: [{{location: '{host.url}/en/stable/index.html', delay: 0}}]")
        hayoo.build([], tmp_path / "index", config=config)
        host.pages["/en/stable/objects.inv"] = header("Shop", "1.5")
        assert packages([], tmp_path) == [("shop", "1.5")]


@pytest.mark.parametrize("code", [403, 404])
def test_a_crawl_does_not_miss_a_file_that_it_guessed(code, tmp_path):
    pages = served(SITES / "sphinx/manual") | {"/en/stable/objects.inv": status(code)}
    package, version, summary, _ = crawled(pages, tmp_path)
    assert (package, version) == ("shop", "1.4")
    assert "objects.inv" not in repr(summary)


@pytest.mark.parametrize("folder", ["en/stable", "de/latest", "en/1.4", "pt-BR/main", "en"])
def test_without_it_no_language_or_edition_is_the_name(folder, tmp_path):
    site = shutil.copytree(GERMAN, tmp_path / "store" / folder)
    (site / "objects.inv").write_text("<html>Not found</html>")
    assert [name for name, _ in packages(site, tmp_path)] == ["store"]


@pytest.mark.parametrize(
    ("title", "project", "version", "expected"),
    [
        ("Shop 1.4.2 documentation", "Shop", "1.4", ("shop", "1.4.2")),
        ("Shop 1.4.2 Dokumentation", "Shop", "", ("shop", "1.4.2")),
        ("Documentation Shop 1.4.2", "Shop", "1.4", ("shop", "1.4.2")),
        ("Shop 1.4 documentation", "Shop Docs", "latest", ("shop", "1.4")),
        ("Shop 1.4 documentation", "Project name not set", "", ("shop", "1.4")),
        ("The complete documentation", "Shop", "v1.4", ("shop", "1.4")),
        ("Handbuch", "Shop - fast carts", "0.0.0", ("shop", None)),
    ],
)
def test_what_titles_have_right_is_kept(site, tmp_path, title, project, version, expected):
    replace_in_pages(site, "Handbuch zum Laden", title)
    (site / "objects.inv").write_bytes(header(project, version))
    [(name, found)] = packages(site, tmp_path)
    assert (name, found or None) == expected


def test_any_header_gives_a_plain_name_or_nothing():
    choose = random.Random(0)
    pieces = [*"aZü0.-/:<\r\0", " ", " - ", "v1.4", "\n# Version: "]
    for _ in range(2000):
        texts = ("".join(choose.choices(pieces, k=choose.randrange(8))) for _ in range(2))
        content = header(*texts)[: choose.randrange(120)] + choose.randbytes(4)
        for fields in parse_objects_inv(Path("/site"), content).values():
            assert re.fullmatch(r"\w[\w.-]*", fields["name"])
            assert re.fullmatch(r"(\d[\w.+-]*)?", fields["version"])
