import json
import subprocess
import sys

import pytest
from support import SAMPLE, fetch, run


def test_index_then_search_with_the_default_index():
    built = run("index", SAMPLE)
    assert (built.returncode, built.stdout) == (0, "")
    assert "from 9 modules of 2 packages" in built.stderr
    found = run("search", "declut")
    assert found.stdout == "Larder declutter :: Eq a => [a] -> [a]  -- larder\n"


@pytest.mark.parametrize(
    ("words", "first"),
    [(["->", "Double"], "ounces"), (["-> Double"], "ounces"), (["size", "-larder"], "Supper size")],
)
def test_query_words_may_look_like_flags(sample_index, words, first):
    assert first in run("search", *words, "--index", sample_index).stdout.splitlines()[0]


def test_json_is_what_the_server_returns(sample_index, server):
    printed = json.loads(run("search", "size", "--json", "--index", sample_index).stdout)
    served = json.loads(fetch(f"{server}/api/search?q=size").body)
    for hit in printed["hits"] + served["hits"]:
        hit["url"], hit["source"] = hit["url"].split("/")[-1], hit["source"].split("/")[-1]
    assert printed == served
    assert printed["total"] == 2


def test_exit_codes(sample_index, tmp_path):
    assert run("search", "zzzzzz", "--index", sample_index).returncode == 0
    assert run("search").returncode == 2
    bad = run("search", "size AND", "--index", sample_index)
    assert (bad.returncode, bad.stderr.splitlines()[-1]) == (2, " " * 10 + "^")
    for failing in (["search", "x"], ["serve"], ["export"], ["index", tmp_path / "absent"]):
        failed = run(*failing)
        assert (failed.returncode, failed.stdout) == (1, "")
        assert "hayoo: " in failed.stderr
        assert "Traceback" not in failed.stderr


def test_export_has_a_line_for_each_page_that_shows_an_entry(sample_index):
    entries = [
        json.loads(line) for line in run("export", "--index", sample_index).stdout.splitlines()
    ]
    empties = [entry for entry in entries if entry["name"] == "empty"]
    assert {entry["module"].split(".")[-1] for entry in empties} == {"Lazy", "Strict", "Internal"}
    assert all(
        entry["url"].endswith(entry["module"].replace(".", "-") + ".html#v:empty")
        for entry in empties
    )
    public = {"name", "kind", "signature", "module", "package", "version", "language", "url", "doc"}
    assert all(public <= entry.keys() for entry in entries)


def test_inspect_shows_each_step_then_the_entries():
    output = run("inspect", SAMPLE / "supper/Supper.html").stdout
    marks = ["== after: parse", "== after: group rows", "== after: split", '"name":"cook"']
    assert [output.index(mark) for mark in marks] == sorted(output.index(mark) for mark in marks)


@pytest.mark.parametrize("query", ["size", "Int -> Grams"])
def test_searching_imports_no_heavy_library(sample_index, query):
    script = (
        "import sys; from hayoo.cli.main import main; main(sys.argv[1:]);"
        "print({'numpy', 'flask', 'lxml', 'yaml', 'msgspec', 'univers'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, "search", query, "--index", sample_index]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert len(lines) > 1
    assert lines[-1] == "set()"
