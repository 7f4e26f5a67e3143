"""Follows docs/plugins.md: a language, a reader and a step from a package outside hayoo."""

import json
import os
import re
import shlex
import shutil
import tomllib

import pytest
from support import ROOT, run


def block(kind, page="plugins"):
    manual = (ROOT / "docs" / f"{page}.md").read_text()
    return re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1]


@pytest.fixture
def hayoo_with_tally(tmp_path):
    """Lay the package out as an installer would, and return a way to run hayoo beside it."""
    metadata = tmp_path / "site/hayoo_tally-1.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: hayoo-tally\nVersion: 1\n")
    groups = tomllib.loads(block("toml"))["project"]["entry-points"]
    lines = (
        f"[{g}]\n{name} = {to}\n" for g, points in groups.items() for name, to in points.items()
    )
    (metadata / "entry_points.txt").write_text("".join(lines))
    (tmp_path / "site/hayoo_tally.py").write_text(block("python"))
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/kitchen.tally").write_text(block("text"))
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    return lambda *words: run(*words, cwd=tmp_path, env=environment)


def test_the_example_finds_an_entry_by_name_and_by_type(hayoo_with_tally):
    commands = [part.split("\n", 1) for part in block("console").split("$ hayoo ")[1:]]
    assert len(commands) == 3
    for command, shown in commands:
        done = hayoo_with_tally(*shlex.split(command))
        assert (done.returncode, done.stdout) == (0, shown), done.stderr
    found = json.loads(hayoo_with_tally("search", "grams -> jar -> jar", "--json").stdout)
    assert found["hits"][0]["why"] == ["arguments reordered"]


def test_its_files_are_read_from_an_archive_and_a_bad_one_is_counted(hayoo_with_tally, tmp_path):
    (tmp_path / "docs/bad.tally").write_text("no bar here\n")
    shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "docs")
    assert "Skipped 1: Tally file with a line" in hayoo_with_tally("index", "packed.zip").stderr
    assert "kitchen::weigh" in hayoo_with_tally("search", "heavy").stdout


def test_a_chain_calls_its_step(hayoo_with_tally, tmp_path):
    (tmp_path / "docs/shelf.html").write_text(block("html", "extending"))
    (tmp_path / "hayoo.yaml").write_text(block("yaml", "extending") + " " * 6 + block("yaml"))
    hayoo_with_tally("index", "docs", "--config", "hayoo.yaml")
    assert hayoo_with_tally("search", "fetch").stdout.startswith("larder.shelf.FETCH")
    without = run("index", "docs", "--config", "hayoo.yaml", cwd=tmp_path)
    assert (without.returncode, "no installed package offers 'shout'" in without.stderr) == (
        1,
        True,
    )


def test_a_new_version_of_the_plugin_reads_the_files_again(hayoo_with_tally, tmp_path):
    hayoo_with_tally("index", "docs")
    assert "Nothing changed" in hayoo_with_tally("index").stderr
    metadata = tmp_path / "site/hayoo_tally-1.dist-info/METADATA"
    metadata.write_text(metadata.read_text().replace("\nVersion: 1", "\nVersion: 2"))
    assert "Indexed" in hayoo_with_tally("index").stderr


def test_without_the_plugin_its_names_are_still_found(hayoo_with_tally):
    hayoo_with_tally("index", "docs")
    assert "kitchen.weigh" in run("search", "weigh").stdout
    by_type = run("search", "jar -> grams")
    assert (by_type.returncode, "install the package" in by_type.stderr) == (0, True)


def test_a_broken_plugin_is_named(hayoo_with_tally, tmp_path):
    (tmp_path / "site/hayoo_tally.py").write_text("import no_such_module")
    done = hayoo_with_tally("index", "docs")
    assert (done.returncode, "The plugin tally" in done.stderr) == (1, True)
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('(".tally",)', '(".tally")', "suffixes must be a tuple"),
        ('("ty",)', '("ty")', "short_names must be a tuple"),
        ("= TallyGrammar()", "= TallyGrammar", "must be an instance"),
        ("{name} from", "{nmae} from", "KeyError('nmae')"),
        ("return document", "return None", "a fault in the plugin tally"),
    ],
)
def test_a_likely_mistake_is_named(hayoo_with_tally, tmp_path, old, new, message):
    (tmp_path / "site/hayoo_tally.py").write_text(block("python").replace(old, new))
    done = hayoo_with_tally("index", "docs")
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False)
