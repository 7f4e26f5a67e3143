import gzip
import io
import os
import random
import shutil
import tarfile
import zipfile
from pathlib import Path
from urllib.parse import unquote

import pytest
from support import ROOT, SAMPLE, copy_sample, replace_in_pages

import hayoo
from hayoo.common import limits
from hayoo.sources.folder import BAD_NAME, local_page
from hayoo.sources.pages import read_page
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

SUPPER = (SAMPLE / "supper/Supper.html").read_bytes()


@pytest.fixture
def folder():
    return Path(os.environ["HAYOO_INDEX"])


def linked_file(folder, query):
    url = hayoo.open(folder).search(query)[0].url
    return Path(unquote(url.removeprefix("file://").partition("#")[0]))


def write(path, files):
    if path.suffix in (".zip", ".jar"):
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return path
    with tarfile.open(path, f"w:{path.suffix[1:]}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


@pytest.mark.parametrize(
    ("site", "title", "name", "expected"),
    [
        ("8", b"Larder 1.2 API", "shop-3.4-javadoc.jar", ("larder", "1.2")),
        ("8", b"", "shop-core-3.4.1-javadoc.jar", ("shop-core", "3.4.1")),
        ("8", b"", "shop-javadoc.jar", ("shop", None)),
        ("17", b"", "shop-3.4.jar", ("larder.core", "3.4")),
    ],
)
def test_a_jar_names_what_its_pages_do_not(tmp_path, folder, site, title, name, expected):
    root = ROOT / "tests/sites/javadoc" / site
    pages = {str(page.relative_to(root)): page.read_bytes() for page in root.rglob("*.html")}
    if not title:
        pages = {n: page.replace(b" (Larder 1.2 API)", b"") for n, page in pages.items()}
    hayoo.build(write(tmp_path / name, pages | {"META-INF/MANIFEST.MF": b"\n"}), folder)
    hit = hayoo.open(folder).search("Shelf")[0]
    assert (hit.package, hit.version) == expected
    assert linked_file(folder, "Shelf").is_file()


@pytest.mark.parametrize("is_archived", [False, True])
def test_gzipped_pages_are_read_and_their_links_open(tmp_path, folder, is_archived):
    docs = copy_sample(tmp_path / "docs")
    for page in list(docs.rglob("*.html")):
        Path(f"{page}.gz").write_bytes(gzip.compress(page.read_bytes()))
        page.unlink()
    (docs / "supper/Cut.html.gz").write_bytes(gzip.compress(SUPPER)[:-9])
    source = shutil.make_archive(tmp_path / "site", "tar", docs) if is_archived else docs
    summary = hayoo.build(source, folder)
    assert summary.counts == hayoo.build(SAMPLE, tmp_path / "plain").counts
    assert summary.skipped["damaged gzip file"] == 1
    assert linked_file(folder, "cook").is_file()
    client = create_app(Settings(str(folder))).test_client()
    url = client.get("/api/search?q=cook").json["hits"][0]["url"]
    reply = client.get(url.partition("#")[0])
    assert (reply.mimetype, 'id="v:cook"' in reply.text) == ("text/html", True)
    assert client.get("/docs/supper-0.3/").status_code == 200
    assert client.get("/docs/supper-0.3/Cut.html").status_code == 404


def test_the_size_limit_holds_after_gunzipping(tmp_path, folder, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 100_000)
    files = {"Supper.html": SUPPER, "Big.html.gz": gzip.compress(SUPPER + b" " * 100_000)}
    archive = write(tmp_path / "site.zip", files)
    assert hayoo.build(archive, folder).skipped == {"oversized page": 1}
    page = tmp_path / "Big.html.gz"
    page.write_bytes(files[page.name])
    with pytest.raises(hayoo.HayooError, match="oversized page"):
        read_page(tmp_path, local_page(page.name, page.stat()))


def test_gzipped_pages_count_towards_an_archives_limit(tmp_path, folder):
    archive = write(tmp_path / "site.zip", {"a.html.gz": gzip.compress(bytes(40 << 20))})
    with pytest.raises(hayoo.HayooError, match="unpacks to"):
        hayoo.build(archive, folder)


@pytest.mark.parametrize(("suffix", "place"), [("gz", -6), ("bz2", -3), ("xz", -30)])
def test_a_tarball_that_fails_its_checksum_is_refused(tmp_path, folder, suffix, place):
    archive = write(tmp_path / f"site.tar.{suffix}", {"Supper.html": SUPPER})
    whole = archive.read_bytes()
    flipped = bytearray(whole)
    flipped[place] ^= 0xFF
    for content in (flipped, whole[:-2]):
        archive.write_bytes(content)
        with pytest.raises(hayoo.HayooError, match="damaged"):
            hayoo.build(archive, folder)
    assert not list(folder.rglob("*.html"))


@pytest.mark.parametrize("name", ["site.zip", "site.tar.gz", "site.tar.bz2", "site.tar.xz"])
def test_no_damage_loses_the_published_pages(tmp_path, folder, name):
    archive = write(tmp_path / name, {"Supper.html": SUPPER})
    hayoo.build(archive, folder)
    whole, chance = archive.read_bytes(), random.Random(1)
    for _ in range(8):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        archive.write_bytes(damaged)
        try:
            hayoo.build(archive, folder)
        except hayoo.HayooError as error:
            assert "damaged" in str(error)
        assert linked_file(folder, "cook").read_bytes() == SUPPER


def test_an_archive_of_nothing_recognisable_leaves_the_published_pages(tmp_path, folder):
    archive = write(tmp_path / "site.zip", {"Supper.html": SUPPER})
    hayoo.build(archive, folder)
    write(archive, {"Supper.html": b"", "other.html": b"\0"})
    with pytest.raises(hayoo.HayooError):
        hayoo.build(archive, folder)
    assert linked_file(folder, "cook").read_bytes() == SUPPER


def test_the_pages_that_a_lesser_archive_lacks_are_kept_and_open(tmp_path, folder):
    pages = {page.name: page.read_bytes() for page in (SAMPLE / "larder").glob("*.html")}
    archive = write(tmp_path / "site.zip", pages)
    counts = hayoo.build(archive, folder).counts
    write(archive, {name: pages[name] for name in ("index.html", "Larder.html")})
    for _ in range(3):
        summary = hayoo.build([], folder)
        assert "The earlier copy is kept" in summary.warnings[0]
        assert summary.counts["definitions"] == counts["definitions"]
        assert linked_file(folder, "unpack").read_bytes() == pages["Larder-Label.html"]
    client = create_app(Settings(str(folder))).test_client()
    url = client.get("/api/search?q=unpack").json["hits"][0]["url"]
    assert 'id="v:unpack"' in client.get(url.partition("#")[0]).text
    write(archive, pages)
    assert not hayoo.build([], folder).warnings
    assert len([*folder.glob("sources/*/*")]) == 1


def test_a_changed_archive_replaces_its_copy_and_extracts_only_what_changed(tmp_path, folder):
    docs = copy_sample(tmp_path / "docs")
    archive = shutil.make_archive(tmp_path / "site", "gztar", docs)
    hayoo.build(archive, folder)
    replace_in_pages(docs / "supper", "shoppingList", "errands")
    shutil.make_archive(tmp_path / "site", "gztar", docs)
    assert hayoo.build(archive, folder).extracted_pages == 2
    assert linked_file(folder, "declutter").is_file()
    assert list(folder.rglob("supper/Supper.html")) == [linked_file(folder, "errands")]
    shutil.make_archive(tmp_path / "site", "gztar", docs)
    assert not hayoo.build(archive, folder).changed


def test_a_zip_whose_names_are_wrongly_flagged(tmp_path, folder):
    archive = write(tmp_path / "site.zip", {"é/Supper.html": SUPPER})
    archive.write_bytes(archive.read_bytes().replace("é/S".encode(), b"\xe9\xe9/S"))
    with pytest.raises(hayoo.HayooError, match="marked as UTF-8, and is not"):
        hayoo.build(archive, folder)
    write(archive, {"xx/Supper.html": SUPPER})
    archive.write_bytes(archive.read_bytes().replace(b"xx/S", "é/S".encode()))
    hayoo.build(archive, folder)
    assert linked_file(folder, "cook").parent.name == "é"


def test_a_name_in_a_tarball_that_is_not_utf8(tmp_path, folder):
    files = {"Supper.html": SUPPER, "\udce9.html": SUPPER, "\udce9/a.html": SUPPER}
    assert hayoo.build(write(tmp_path / "site.tar.gz", files), folder).skipped == {BAD_NAME: 2}
