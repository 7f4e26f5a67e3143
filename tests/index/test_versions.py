"""Which version a package has, and which of two is the newer."""

import json
import random
import shutil
from itertools import combinations

import pytest
from support import ROOT, copy_sample, replace_in_pages, run
from website import links, website

import hayoo
from hayoo.common.naming import split_version
from hayoo.index.map.versions import is_newer

TITLE = "larder-1.2.16: Shelves, weights and labels for a store of food"
BUILT = "dist-newstyle/build/x86_64-linux/ghc-9.12.2"


@pytest.mark.parametrize(
    ("language", "rising"),
    [
        ("python", "1.9 2.0.0.dev3 2.0.0a1 2.0.0rc1 2.0.0rc10 2.0.0 2.0.0.post1 2.10 1!0.1"),
        ("rust", "1.9.0 2.0.0-0 2.0.0-alpha 2.0.0-rc.2 2.0.0-rc.10 2.0.0 2.0.1+wood 2.10.0"),
        ("typescript", "2.0.0-canary.3 2.0.0-next.1 2.0.0 10.0.0"),
        ("java", "2.0-alpha-1 2.0-M2 2.0-RC1 2.0-SNAPSHOT 2.0 2.0-sp1 2.0.1.Final 2.10"),
        ("java", "5.0.0.M1 5.0.0.RC1 5.0.0.RELEASE 5.0.1.RELEASE"),
        ("haskell", "0.9 1 1.0 1.0.0 1.0.0.1 1.10"),
        ("c++", "1.1.1-beta2 1.1.1-rc1 1.1.1 1.1.1a 1.1.1w 1.2"),
        ("ocaml", "5.0.0~alpha1 5.0.0 5.0.0+flambda 5.1"),
        ("python", "trunk 1.9 2.0-nightly-build 2.0 2.0-patched 2.1"),
    ],
)
def test_each_ecosystem_s_order(language, rising):
    for older, newer in combinations(["", *rising.split()], 2):
        assert is_newer(newer, older, language), (older, newer)
        assert not is_newer(older, newer, language), (older, newer)


@pytest.mark.parametrize("language", ["python", "rust", "java", "haskell"])
def test_no_two_versions_are_each_the_newer(language):
    chance = random.Random(1)
    pieces = [*"0012..-+~!v ²", "rc", "dev", "final", "x", "9" * 5000]
    versions = ["".join(chance.choices(pieces, k=chance.randrange(7))) for _ in range(30)]
    for one, other in combinations([*versions, "1-" * 2000], 2):
        assert not (is_newer(one, other, language) and is_newer(other, one, language))


@pytest.mark.parametrize("rest", ["", "-cbb2", "-b123", "-docs", "-l-internal-ea12", "-M3xKq9"])
@pytest.mark.parametrize(
    "version",
    [
        *("4.19.1.0", "2.0.0rc1", "2.0.0-rc.1", "2.0.0.dev3", "2.0.0b1.post2", "2.0-SNAPSHOT"),
        *("5.0.0.RELEASE", "2.0-M1", "2.0-alpha-1", "1.0.0-beta.2+exp.5", "5.0.0~alpha1", "1.1.1w"),
    ],
)
def test_a_folder_keeps_its_whole_version_and_no_more(version, rest):
    assert split_version(f"corner-shop-{version}{rest}") == ("corner-shop", version)


def found(index, query):
    return sorted((hit.package, hit.version) for hit in hayoo.open(index).search(query))


@pytest.mark.parametrize("versions", [("2.0.0", "2.0.0-rc.1"), ("2.0.0-rc.1", "2.0.0")])
def test_a_release_is_newer_than_its_candidate(tmp_path, versions):
    index = tmp_path / "index"
    for version in versions:
        site = shutil.copytree(ROOT / "tests/sites/typedoc/0.28", tmp_path / version)
        replace_in_pages(site, "v1.2.0", f"v{version}")
        run("index", site, "--index", index, "--name", "early" if "rc" in version else "late")
    assert found(index, "name:ounces") == [("larder", "2.0.0")]
    assert found(index, "name:ounces set:early +larder-2.0.0rc1") == [("larder", "2.0.0-rc.1")]
    assert found(index, "name:ounces set:early +larder-2.0.0-beta.1") == []


def unversioned(folder, title="larder", package="larder", old_title=TITLE):
    """The sample as Cabal 3.14 titles it."""
    copy_sample(folder, package)
    replace_in_pages(folder, old_title, title)
    (folder / f"{package}.cabal").unlink()
    return folder


@pytest.mark.parametrize(
    "layout",
    [
        f"{BUILT}/larder-{{}}/doc/html/larder",
        f"{BUILT}/larder-{{}}/noopt/doc/html/larder",
        "store/ghc-9.12.2/larder-{}-0a1b2c/share/doc/html",
        "store/ghc-9.12.2/lrdr-{}-0a1b2c/share/doc/html",
        "larder-{}-docs",
    ],
)
def test_the_path_gives_the_version_that_the_title_lacks(tmp_path, layout):
    for version in ("1.2.16", "1.2.8"):
        folder = unversioned(tmp_path / "other-9.9" / layout.format(version))
        hayoo.build(folder, tmp_path / "index", jobs=1)
    assert found(tmp_path / "index", "declutter") == [("larder", "1.2.16")]


def test_each_copy_takes_the_version_in_its_own_cabal_file(tmp_path):
    for name, version in (("a", "1.2.8"), ("b", "1.2.16"), ("c", "1.2.9")):
        folder = unversioned(tmp_path / "docs" / name)
        replace_in_pages(folder, "declutter", f"tidy{name}")
        (folder / "larder.cabal").write_text(f"name: larder\nversion: {version}\n")
    hayoo.build(tmp_path / "docs", tmp_path / "index", jobs=1)
    hits = hayoo.open(tmp_path / "index").search("name:tidy")
    assert [(hit.name, hit.version) for hit in hits] == [("tidyb", "1.2.16")]


def test_a_docs_tarball_and_a_url_give_the_version(tmp_path):
    folder = unversioned(tmp_path / "larder-1.2.8-docs", "larder (internal documentation)")
    archive = shutil.make_archive(tmp_path / "upload", "gztar", tmp_path, folder.name)
    hayoo.build(archive, tmp_path / "index", jobs=1)
    assert found(tmp_path / "index", "declutter") == [("larder", "1.2.8")]
    home = "/package/larder-1.2.16/docs/"
    pages = {home + page.name: page.read_bytes() for page in folder.glob("*.html")}
    with website(pages | {"/package/larder": links(f"{home}Larder.html")}) as site:
        run("index", f"{site.url}/package/larder", "--index", tmp_path / "index", "--delay", 0)
    assert found(tmp_path / "index", "declutter") == [("larder", "1.2.16")]


def sublibrary(folder):
    title = "supper-0.3: Meals made from what is in the larder"
    return unversioned(folder / "meals", "larder:meals", "supper", title)


def test_the_plan_gives_the_version_that_the_path_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("CABAL_DIR", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    unversioned(tmp_path / "store/ghc-9.12.2/lard_-1.2_-0a/share/doc/html")
    sublibrary(tmp_path / "store/ghc-9.12.2/lard_-1.2_-1b/share/doc/html")
    unit = {"type": "configured", "style": "global", "pkg-name": "larder", "pkg-version": "1.2.16"}
    units = [unit | {"id": f"lard_-1.2_-{suffix}"} for suffix in ("1b", "0a")]
    plan = tmp_path / "project/dist-newstyle/cache/plan.json"
    plan.parent.mkdir(parents=True)
    plan.write_text(json.dumps({"compiler-id": "ghc-9.12.2", "install-plan": units}))
    (tmp_path / "project/cabal.project").write_text("packages: .")
    hayoo.build(tmp_path / "project", tmp_path / "index", jobs=1)
    for query in ("declutter", "name:cook", "is:package"):
        assert found(tmp_path / "index", query) == [("larder", "1.2.16")]


@pytest.mark.parametrize("component", ["", "l/meals/"])
def test_a_sublibrary_belongs_to_its_package(tmp_path, component):
    built = tmp_path / BUILT / "larder-1.2.16"
    main = unversioned(built / "doc/html/larder")
    own = sublibrary(built / f"{component}doc/html/larder")
    summary = hayoo.build(built, tmp_path / "index", jobs=1)
    index = hayoo.open(tmp_path / "index")
    (hit,) = index.search("name:cook")
    assert (hit.package, hit.version) == ("larder", "1.2.16")
    assert hit.url == f"{(own / 'Supper.html').as_uri()}#v:cook"
    assert [hit.url for hit in index.search("is:package")] == [(main / "index.html").as_uri()]
    assert summary.counts["packages"] == 1
