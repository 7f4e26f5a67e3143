"""A refresh tells the truth: it keeps what a failure would take, and names what has left."""

import json
import shutil
import tarfile

import pytest
from support import ROOT, SAMPLE, copy_sample, names, replace_in_pages, run
from website import entries, sample_pages, status, website

import hayoo
from hayoo.cli.main import main

pytestmark = pytest.mark.slow

BACK_SOON = "<html><body><h1>Back soon</h1><p>We are moving.</p></body></html>"
SPHINX = ROOT / "tests/sites/sphinx"
LABEL = "larder/Larder-Label.html"


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def docs(tmp_path):
    return copy_sample(tmp_path / "docs")


@pytest.fixture
def command(index, capsys):
    def call(*words, code=0):
        capsys.readouterr()
        assert main([*map(str, words), "--index", str(index)]) == code
        return "".join(capsys.readouterr())

    return call


def packages(index):
    return sorted((hit.name, hit.version) for hit in hayoo.open(index).search("is:package"))


def cut_short(docs):
    (docs / LABEL).write_bytes((SAMPLE / LABEL).read_bytes()[:3000])


def half_copied(docs):
    for page in sorted((docs / "larder").glob("*.html"))[3:]:
        page.unlink()


def only_the_folder(docs):
    shutil.rmtree(docs / "larder")
    (docs / "larder").mkdir()


def dangling(docs):
    shutil.rmtree(docs / "larder")
    (docs / "larder").symlink_to(docs.parent / "unmounted")


def half_a_new_version(docs):
    replace_in_pages(docs / "larder", "1.2.16", "1.3")
    for page in sorted((docs / "larder").glob("Larder-Shelf*.html")):
        page.unlink()


FAILURES = {
    "truncated page": cut_short,
    "empty page": lambda docs: (docs / LABEL).write_text(""),
    "is now skipped": lambda docs: (docs / LABEL).write_text(BACK_SOON),
    "only 3 of 9 are left": half_copied,
    "still there, without them": only_the_folder,
    "is a broken link": dangling,
    "only 5 of 9 are left": half_a_new_version,
}


@pytest.mark.parametrize("sign", FAILURES)
def test_a_loss_that_looks_like_a_failure_is_kept_until_it_is_let_go(docs, index, command, sign):
    command("index", docs)
    before = entries(index)
    FAILURES[sign](docs)
    for said in (command("index"), command("index", docs), command("status")):
        assert "Warning: larder 1.2.16 would lose" in said
        assert sign in said and "--allow-loss" in said
        assert entries(index) == before
    assert "would lose" not in command("index", "--allow-loss")
    after = entries(index)
    assert len(after) < len(before)
    assert "Warning" not in command("index") + command("status")
    assert entries(index) == after


@pytest.mark.parametrize("sign", ["truncated page", "only 5 of 9 are left"])
def test_a_mended_source_is_read_again(docs, index, sign):
    hayoo.build(docs, index)
    FAILURES[sign](docs)
    assert hayoo.build([], index).warnings
    shutil.rmtree(docs)
    replace_in_pages(copy_sample(docs), "unpack", "unwrap")
    assert hayoo.build([], index).warnings == []
    assert names(hayoo.open(index).search("name:unwrap is:exact")) == ["unwrap"]
    assert not hayoo.open(index).search("name:unpack is:exact").hits


def test_the_pages_beside_a_damaged_one_are_still_refreshed(docs, index):
    hayoo.build(docs, index)
    replace_in_pages(docs, "declutter", "tidy")
    cut_short(docs)
    hayoo.build([], index)
    found = hayoo.open(index).search("name:tidy OR name:declutter OR name:unpack")
    assert sorted(names(found)) == ["tidy", "unpack"]


def test_a_notice_is_no_guide_where_guides_are_wanted(docs, index):
    hayoo.build(docs, index, prose=True)
    before = entries(index)
    (docs / LABEL).write_text(BACK_SOON)
    assert "no chain knows" in hayoo.build([], index).warnings[0]
    assert entries(index) == before


def test_a_link_that_comes_back_has_all_its_pages(docs, index, tmp_path):
    (docs / LABEL).rename(tmp_path / "Label.html")
    (docs / LABEL).symlink_to(tmp_path / "Label.html")
    hayoo.build(docs, index)
    before = entries(index)
    for old, new in (("Label.html", "away"), ("away", "Label.html")):
        (tmp_path / old).rename(tmp_path / new)
        assert bool(hayoo.build([], index).warnings) == (new == "away")
        assert entries(index) == before


def test_an_archive_and_a_crawl_follow_the_same_rule(docs, index, tmp_path):
    def pack():
        with tarfile.open(tmp_path / "docs.tar", "w") as archive:
            archive.add(docs, ".")

    pack()
    hayoo.build(tmp_path / "docs.tar", index)
    before = entries(index)
    half_copied(docs)
    pack()
    assert "only 3 of 9" in hayoo.build([], index).warnings[0]
    assert entries(index) == before
    with website(sample_pages()) as site:
        crawled = tmp_path / "crawled"
        run("index", f"{site.url}/docs/", "--delay", 0, "--index", crawled)
        for path in [path for path in site.pages if "Larder-Shelf" in path]:
            site.pages[path] = status(404)
        assert "only 5 of 9" in hayoo.build([], crawled).warnings[0]
        assert entries(crawled) == before


def test_a_deleted_package_leaves_and_is_named(docs, index, command):
    command("index", docs)
    before = len(entries(index))
    shutil.rmtree(docs / "supper")
    said = command("index")
    line = f"supper 0.3 (haskell), with {before - len(entries(index))} entries."
    assert f"Gone from the index: {line}" in said and "Warning" not in said
    assert line not in command("index")
    assert f"Gone from the index just now: {line}" in command("status")
    assert json.loads(command("status", "--json"))["departed"][0]["package"] == "supper"
    copy_sample(docs / "supper", "supper")
    assert "Gone" not in command("index") + command("status")


def test_one_deleted_page_leaves_and_is_named(docs, index):
    hayoo.build(docs, index)
    (docs / LABEL).unlink()
    assert hayoo.build([], index).warnings == ["larder 1.2.16 has lost the page Larder-Label.html."]
    assert "Larder.Label" not in names(hayoo.open(index).search("is:module"))


def test_half_a_version_beside_the_last_waits_until_it_is_whole(docs, index, tmp_path):
    hayoo.build(docs, index)
    before = entries(index)
    whole = copy_sample(tmp_path / "whole", "larder")
    replace_in_pages(whole, "1.2.16", "1.3")
    shutil.copytree(whole, docs / "new", ignore=shutil.ignore_patterns("Larder-*"))
    for _ in range(2):
        assert "larder 1.3 has only 2 of the 9 pages" in hayoo.build([], index).warnings[0]
        assert entries(index) == before
    shutil.copytree(whole, docs / "new", dirs_exist_ok=True)
    assert hayoo.build([], index).warnings == []
    assert ("larder", "1.3") in packages(index)


def test_a_version_that_is_allowed_to_be_small_is_the_measure_of_the_next(docs, index, command):
    command("index", docs)
    for version, flags in (("1.3", ["--allow-loss"]), ("1.4", [])):
        shutil.copytree(docs / "larder", docs / version, ignore=shutil.ignore_patterns("Larder-*"))
        replace_in_pages(docs / version, "1.2.16", version)
        assert "Warning" not in command("index", *flags)
        assert ("larder", version) in packages(index)


@pytest.mark.parametrize("spoil", [only_the_folder, half_copied, dangling])
def test_a_link_that_is_pointed_at_half_a_copy_loses_nothing(docs, index, tmp_path, spoil):
    (link := tmp_path / "current").symlink_to(docs)
    hayoo.build(link, index)
    before = entries(index)
    spoil(copy_sample(tmp_path / "next"))
    link.unlink()
    link.symlink_to("next")
    assert "would lose" in hayoo.build([], index).warnings[0]
    assert entries(index) == before


def test_asking_for_the_guides_allows_no_loss(docs, index):
    hayoo.build(docs, index)
    before = entries(index)
    half_copied(docs)
    assert "only 3 of 9" in hayoo.build(docs, index, prose=True).warnings[0]
    assert entries(index) == before


@pytest.mark.parametrize("prose", [False, True])
def test_a_renamed_page_is_no_loss_though_it_leaves_a_redirect(tmp_path, index, prose):
    site = shutil.copytree(SPHINX / "lookup", tmp_path / "site")
    hayoo.build(site, index, prose=prose)
    count = len(entries(index))
    (site / "arrow.html").rename(site / "bow.html")
    (site / "legacy.html").rename(site / "old.html")
    (site / "legacy.html").write_text(
        '<html><meta content="0; URL=old.html" http-equiv="Refresh"><p>It has moved.</p></html>'
    )
    assert hayoo.build([], index).warnings == []
    assert len(entries(index)) == count


@pytest.mark.parametrize("folder", ["de", "fr"])
def test_each_translation_gives_its_guides_and_one_the_api(tmp_path, index, folder):
    def found(query):
        return [hit.url for hit in hayoo.open(index).search(query)]

    shutil.copytree(SPHINX / "manual", tmp_path / "site/en/stable")
    shutil.copytree(SPHINX / "manual-de", tmp_path / f"site/{folder}/stable")
    hayoo.build(tmp_path / "site", index, prose=True)
    assert {url.split("/")[-3] for url in found("Wheels is:section")} == {"en", folder}
    (url,) = found("name:weigh")
    assert "/en/stable/" in url
    shutil.rmtree(tmp_path / "site/en")
    hayoo.build([], index)
    (url,) = found("name:weigh")
    assert f"/{folder}/stable/" in url


def test_a_package_that_other_chains_name_otherwise_has_not_left(tmp_path, index, monkeypatch):
    site = shutil.copytree(SPHINX / "manual", tmp_path / "site")
    with monkeypatch.context() as earlier:
        earlier.setattr("hayoo.index.map.inventory.chains_key", lambda _: "of an earlier release")
        earlier.setattr("hayoo.sources.folder.read_objects_inv", lambda _: {})
        replace_in_pages(site, "Shop", "Stall")
        hayoo.build(site, index)
    before = packages(index)
    summary = hayoo.build([], index)
    assert packages(index) != before
    assert summary.departed == summary.warnings == []


def test_a_host_that_is_down_keeps_its_copies_though_loss_is_allowed(index, command):
    with website(sample_pages()) as site:
        command("index", f"{site.url}/docs/", "--delay", 0)
        before = entries(index)
        down = site.pages = {"/robots.txt": status(404)}
        site.otherwise = status(403)
        command("index", "--allow-loss", code=1)
        site.pages = {path: page for path, page in sample_pages().items() if "larder" not in path}
        assert "Kept the earlier copies" in command("index")
        assert entries(index) == before
        command("index", SPHINX / "lookup")
        site.pages = down
        assert "Gone from the index: larder" in command("index", "--allow-loss")
        assert "Nothing could be had" in command("index")
        assert packages(index) == [("tables", "1.4")]
        site.pages = sample_pages()
        assert "Warning" not in command("index")
        assert len(packages(index)) == 3


def test_a_named_source_that_is_let_go_is_said_to_be(docs, command):
    command("index", docs / "larder", docs / "supper")
    shutil.rmtree(docs / "supper")
    said = command("index", docs / "supper", "--allow-loss")
    assert "Gone from the index: supper" in said and "keeps what it had" not in said
    command("index", docs / "supper", "--allow-loss", code=1)


@pytest.mark.parametrize("edit", ["sources: [", "sources: [docs, typo]"])
def test_a_configuration_that_stops_every_refresh_shows_in_the_status(docs, command, edit):
    (config := docs.parent / "hayoo.yaml").write_text("sources: [docs]")
    command("index", "--config", config)
    command("index", docs / "typo", code=1)
    assert "refresh failed" not in command("status")
    config.write_text(edit)
    command("index", code=1)
    assert "The last refresh failed" in command("status")


def test_leaving_out_the_guides_is_no_loss(index):
    hayoo.build(ROOT / "tests/sites/sphinx/lookup", index, prose=True)
    assert hayoo.build(ROOT / "tests/sites/sphinx/lookup", index, prose=False).warnings == []


def test_a_refresh_may_be_forbidden_to_shrink(docs, index, command):
    command("index", docs)
    before = entries(index)
    shutil.rmtree(docs / "supper")
    assert "more than 5%" in command("index", "--max-shrink", "5%", code=1)
    assert entries(index) == before
    assert "The last refresh failed, just now: The index would shrink" in command("status")
    command("index", "--max-shrink", "0.5")
    assert packages(index) == [("larder", "1.2.16")]
    assert "refresh failed" not in command("status")


@pytest.mark.parametrize("share", ["10", "101%", "-1", "lots"])
def test_a_share_must_be_one(share, capsys):
    with pytest.raises(SystemExit):
        main(["index", f"--max-shrink={share}"])
    assert "such as 10%" in capsys.readouterr().err


@pytest.mark.parametrize("is_named", [False, True])
def test_a_refresh_in_which_every_source_failed_fails(docs, index, command, is_named):
    command("index", docs)
    before = entries(index)
    docs.rename(docs.with_name("away"))
    assert "does not exist" in command("index", *[docs] * is_named, code=1)
    assert entries(index) == before
    assert "The last refresh failed" in command("status")
    shown = json.loads(command("status", "--json"))
    assert "does not exist" in shown["failure"] and shown["sources"][0]["failure"]
    docs.with_name("away").rename(docs)
    command("index")
    assert json.loads(command("status", "--json"))["failure"] is None


def test_a_source_that_cannot_be_read_may_be_let_go_until_it_is_back(docs, index, command):
    command("index", docs / "larder", docs / "supper")
    shutil.rmtree(docs / "supper")
    assert "Gone from the index: supper" in command("index", "--allow-loss")
    assert "does not exist" in command("index")
    copy_sample(docs / "supper", "supper")
    assert "Warning" not in command("index")
    assert len(packages(index)) == 2


@pytest.mark.parametrize("first", ["current", "rel/1"])
def test_a_link_is_followed_to_where_it_points_now(tmp_path, index, command, monkeypatch, first):
    monkeypatch.chdir(tmp_path)
    copy_sample(tmp_path / "rel/1")
    replace_in_pages(copy_sample(tmp_path / "rel/2/larder", "larder"), "1.2.16", "1.1")
    (tmp_path / "current").symlink_to("rel/1")
    for name in (first, "current/", "rel/1"):
        command("index", name)
    (tmp_path / "current").unlink()
    (tmp_path / "current").symlink_to("rel/2")
    assert "Warning" not in command("index")
    assert packages(index) == [("larder", "1.1")]
    assert "leaves nothing" in command("remove", "current/../2")


def test_an_edited_configuration_is_read_again(docs, index, command, tmp_path):
    config = tmp_path / "hayoo.yaml"
    config.write_text("sources: [docs/larder]")
    command("index", "--config", config)
    command("index", docs / "larder", "--name", "kept")
    command("index", ROOT / "tests/sites/sphinx/lookup")
    config.write_text("sources: [docs/larder, docs/supper]\npackages: {supper: {category: Food}}")
    command("index", "kept")
    assert names(hayoo.open(index).search("is:package category:food")) == ["supper"]
    assert hayoo.open(index).search("set:kept size").hits
    config.write_text("sources: [docs/supper]")
    assert "Gone from the index: larder" in command("index")
    assert [name for name, _ in packages(index)] == ["supper", "tables"]
    config.write_text("sources: [")
    assert str(config) in command("index", code=1)
    config.unlink()
    assert "has gone, so the index's copy of it is used" in command("index")


def test_a_set_is_refreshed_whole_though_a_folder_has_its_name(docs, index, command, monkeypatch):
    monkeypatch.chdir(docs)
    command("index", "larder", "supper", "--name", "larder")
    replace_in_pages(docs, "shoppingList", "errands")
    command("index", "larder")
    assert names(hayoo.open(index).search("errands")) == ["errands"]


def test_removing_a_name_says_in_which_languages(docs, command):
    sources = docs, ROOT / "tests/sites/rustdoc/1.95"
    command("index", *sources)
    said = command("remove", "larder")
    assert "larder 1.2.16 (haskell)" in said and "(rust)" in said and "haskell:larder" in said
    command("index", *sources)
    said = command("remove", "rust:larder")
    assert "(rust)" in said and "(haskell)" not in said


def test_a_failed_first_crawl_leaves_no_folder(index, command):
    with website({}) as site:
        command("index", f"{site.url}/docs/", "--delay", 0, code=1)
    assert list(index.glob("sources/*")) == []


def test_a_flag_with_no_effect_gets_a_warning(docs, command):
    said = command("index", docs, "--frontier", "postgresql://db/crawls", "--max-pages", 3)
    assert "Warning: --frontier has no effect" in said and "--max-pages has no effect" in said


def test_a_site_that_no_chain_knows_is_said_to_be_prose(tmp_path, command):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/api.html").write_text(BACK_SOON)
    assert "docs/extending.md" in command("index", tmp_path / "site")
    assert "Warning" not in command("index", tmp_path / "site", "--prose")


@pytest.mark.parametrize("ending", ["</body></html>", ""])
def test_a_guide_is_cut_short_only_if_it_has_lost_its_end(tmp_path, index, ending):
    start = "<html><body><h1>Soup</h1><p>Boil water.</p>"
    (tmp_path / "guide").mkdir()
    (tmp_path / "guide/meals.html").write_text(f"{start}<h1>Toast</h1><p>Slice bread.</p>{ending}")
    hayoo.build(tmp_path / "guide", index, prose=True)
    (tmp_path / "guide/meals.html").write_text(start)
    for _ in range(2):
        warnings = hayoo.build([], index).warnings
        assert any("meals.html is cut short" in each for each in warnings) == bool(ending)
        assert names(hayoo.open(index).search("toast")) == ["Toast"] * bool(ending)
