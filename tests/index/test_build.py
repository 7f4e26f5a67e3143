import json
import os
import signal
import subprocess
import sys

import pytest
from support import SAMPLE, copy_sample, names, replace_in_pages, run

import hayoo
from hayoo.common import limits


def test_the_newest_version_wins(tmp_path):
    copy_sample(tmp_path / "docs/new", "larder")
    old = copy_sample(tmp_path / "docs/old", "larder")
    replace_in_pages(old, "larder-1.2.16", "larder-1.2.8")
    replace_in_pages(old, "declutter", "tidyUp")
    summary = hayoo.build(tmp_path / "docs", tmp_path / "index")
    index = hayoo.open(tmp_path / "index")
    assert [hit.version for hit in index.search("declutter")] == ["1.2.16"]
    assert not index.search("name:tidyUp")
    assert summary.skipped["page of an older version"] == 9


def test_the_folder_names_a_package_that_no_page_names(tmp_path):
    folder = copy_sample(tmp_path / "pantry-2.1/doc/html", "supper")
    replace_in_pages(folder, "supper-0.3: Meals made from what is in the larder", "&nbsp;")
    hayoo.build(folder, tmp_path / "index")
    hit = hayoo.open(tmp_path / "index").search("cook")[0]
    assert (hit.package, hit.version) == ("pantry", "2.1")


def test_a_package_without_a_contents_page_still_has_an_entry(tmp_path):
    folder = copy_sample(tmp_path / "docs", "supper")
    (folder / "index.html").unlink()
    hayoo.build(folder, tmp_path / "index")
    (hit,) = hayoo.open(tmp_path / "index").search("kind:package")
    assert (hit.name, hit.url) == ("supper", (folder / "Supper.html").as_uri())


def test_bad_pages_are_counted_and_the_rest_indexed(tmp_path, monkeypatch):
    folder = copy_sample(tmp_path / "docs", "supper")
    (folder / "Empty.html").write_bytes(b"")
    (folder / "Cut.html").write_bytes((folder / "Supper.html").read_bytes()[:3000])
    (folder / "Binary.html").write_bytes(bytes(range(256)) * 10)
    (folder / "Blog.html").write_text("<html><body><p>Hello</p></body></html>")
    (folder / "Huge.html").write_bytes(b" " * 100_001)
    (folder / "Gone.html").symlink_to("nowhere")
    (folder / "loop").symlink_to(".")
    monkeypatch.setattr(limits, "PAGE_BYTES", 100_000)
    summary = hayoo.build(folder, tmp_path / "index")
    assert summary.skipped == {
        **dict.fromkeys(
            [
                "empty page",
                "truncated page",
                "binary page",
                "prose page, which --prose would index",
            ],
            1,
        ),
        "oversized page": 1,
        "broken link": 1,
        "source listing or index page": 2,
    }
    assert names(hayoo.open(tmp_path / "index").search("cook"))[0] == "cook"


def test_other_sources_stay_and_only_changes_are_extracted(tmp_path):
    larder, supper = (copy_sample(tmp_path / name, name) for name in ("larder", "supper"))
    hayoo.build(larder, tmp_path / "index")
    index = hayoo.open(tmp_path / "index")
    assert hayoo.build(supper, tmp_path / "index").extracted_pages == 2
    assert {hit.package for hit in index.search("is:package")} == {"larder", "supper"}
    assert not hayoo.build([larder, supper], tmp_path / "index").changed
    replace_in_pages(supper, "shoppingList", "errands")
    assert hayoo.build([], tmp_path / "index").extracted_pages == 2
    assert names(index.search("errands")) == ["errands"]
    assert len(list((tmp_path / "index/generations").iterdir())) == 2


def test_workers_give_the_same_index(tmp_path, sample_index, monkeypatch):
    monkeypatch.setattr("hayoo.index.outcome._WORKER_BYTES", 0)
    hayoo.build(SAMPLE, tmp_path / "index", jobs=2)
    assert (
        run("export", "--index", tmp_path / "index").stdout
        == run("export", "--index", sample_index).stdout
    )


def test_a_source_with_nothing_recognisable_is_an_error_that_loses_nothing(tmp_path):
    hayoo.build(SAMPLE, tmp_path / "index")
    (tmp_path / "blog").mkdir()
    (tmp_path / "blog/post.html").write_text("")
    with pytest.raises(hayoo.HayooError, match=r"Nothing recognisable in .*blog .*empty page"):
        hayoo.build(tmp_path / "blog", tmp_path / "index")
    assert hayoo.open(tmp_path / "index").search("cook")


@pytest.mark.parametrize(
    "victim",
    [
        "hayoo.index.map.parts.write_part",
        "hayoo.index.reduce.steps._write",
        "hayoo.index.publish._sync",
    ],
)
def test_a_killed_build_leaves_the_previous_index(tmp_path, victim):
    hayoo.build(SAMPLE / "larder", tmp_path / "index")
    module, _, function = victim.rpartition(".")
    script = (
        f"import os, sys, hayoo, {module} as victim\n"
        "build = os.getpid()\n"
        f"victim.{function} = lambda *_: os.kill(build, 9)\n"
        "hayoo.build(sys.argv[1], sys.argv[2])"
    )
    killed = subprocess.run([sys.executable, "-c", script, SAMPLE / "supper", tmp_path / "index"])
    assert killed.returncode == -signal.SIGKILL
    index = hayoo.open(tmp_path / "index")
    assert names(index.search("is:package")) == ["larder"]
    hayoo.build(SAMPLE / "supper", tmp_path / "index")
    assert names(index.search("is:package")) == ["larder", "supper"]


def test_a_missing_index_names_the_command(tmp_path):
    with pytest.raises(hayoo.HayooError, match="hayoo index SOURCE"):
        hayoo.open(tmp_path)


def test_a_damaged_index_says_so_and_the_next_build_mends_it(tmp_path):
    hayoo.build(SAMPLE, tmp_path)
    os.truncate(next(tmp_path.glob("generations/*/records")), 100)
    with pytest.raises(hayoo.HayooError, match=r"damaged.*hayoo index"):
        hayoo.open(tmp_path)
    hayoo.build([], tmp_path)
    assert hayoo.open(tmp_path).search("cook")


def test_a_newer_format_is_neither_read_nor_replaced(tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 99, "generation": "x"}))
    for attempt in (lambda: hayoo.open(tmp_path), lambda: hayoo.build(SAMPLE, tmp_path)):
        with pytest.raises(hayoo.HayooError, match="Upgrade hayoo"):
            attempt()


def test_a_folder_of_other_things_is_not_cleaned_up(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/notes.txt").write_text("mine")
    with pytest.raises(hayoo.HayooError, match="is no index"):
        hayoo.build(SAMPLE, tmp_path)
    assert (tmp_path / "parts/notes.txt").exists()


def test_other_users_can_read_all_that_the_umask_allows(tmp_path):
    assert run("index", SAMPLE, "--index", tmp_path / "index", umask=0o022).returncode == 0
    assert [
        path for path in (tmp_path / "index").rglob("*") if not path.stat().st_mode & 0o004
    ] == []


def test_base_url_points_hits_at_the_published_site_and_is_remembered(tmp_path):
    hayoo.build(SAMPLE, tmp_path, base_url="https://docs.example.org/api")
    hayoo.build(SAMPLE, tmp_path)
    hit = hayoo.open(tmp_path).search("cook")[0]
    assert hit.url == "https://docs.example.org/api/supper/Supper.html#v:cook"
    assert hit.source == "https://docs.example.org/api/supper/src/Supper.html#cook"


def test_pages_that_are_links_or_lie_in_a_folder_called_src(tmp_path):
    (tmp_path / "work/src").mkdir(parents=True)
    (tmp_path / "work/src/Supper.html").symlink_to(SAMPLE / "supper/Supper.html")
    hayoo.build([tmp_path / "work", SAMPLE / "supper/Supper.html"], tmp_path / "index")
    assert names(hayoo.open(tmp_path / "index").search("is:package")) == ["supper"]
