"""The short form of benchmarks/faults.py, and the faults that need more aim."""

import json
import random
import subprocess
import sys
from pathlib import Path

import faults
import pytest
from support import SAMPLE, names, run

import hayoo
from hayoo.index.format.store import current_generation
from hayoo.web.app import create_app
from hayoo.web.settings import Settings


@pytest.fixture
def trial(tmp_path):
    return faults.Trial(SAMPLE / "larder", tmp_path)


@pytest.fixture
def folder(tmp_path):
    hayoo.build(SAMPLE, tmp_path / "index")
    return tmp_path / "index"


def sound(counts):
    assert not [claim for claim in counts if claim.startswith("WRONG")], counts
    return counts


def files_by_size(index):
    files = (p for p in Path(current_generation(str(index))).rglob("*") if p.is_file())
    return sorted((p for p in files if p.suffix != ".json"), key=lambda p: -p.stat().st_size)


@pytest.mark.slow
def test_sources_that_fail_between_refreshes(tmp_path):
    counts = sound(faults.spoil_sources(faults.Trial(SAMPLE, tmp_path)))
    assert counts["on the whole site, it fails"] == len(faults.SERVER_FAULTS)


def test_killed_builds(trial):
    assert sound(faults.kill_builds(trial, 4))["next build succeeds"] == 2


def test_builds_that_are_killed_at_the_last_moment_leave_no_pile(folder):
    script = (
        "import os, sys, hayoo\nfrom pathlib import Path\n"
        "replace = Path.replace\n"
        "Path.replace = lambda a, b: os._exit(9) if 'manifest' in b.name else replace(a, b)\n"
        "hayoo.build(sys.argv[1], sys.argv[2], base_url='https://example.org')"
    )
    for _ in range(3):
        assert subprocess.run([sys.executable, "-c", script, SAMPLE, folder]).returncode == 9
    assert len(list(folder.glob("generations/*"))) == 2
    assert not hayoo.build([], folder).changed
    assert len(list(folder.glob("generations/*"))) == 1
    assert not list(folder.rglob("*.tmp"))


@pytest.mark.parametrize("may_mount", [True, False])
def test_a_full_disk(trial, may_mount):
    assert sound(faults.fill_disk(trial, (0.05, 0.7), may_mount))["error is clear"] == 2


def test_load_with_new_generations_and_a_killed_worker(trial):
    assert sound(faults.load_server(trial, 2))["right answers"]


def test_idle_and_slow_connections(trial):
    assert sound(faults.hold_connections(trial, 1100))["none starved"]


@pytest.mark.parametrize(("damage", "every"), [(faults.flip, 2), (faults.truncate, 7)])
def test_damaged_files_are_reported_and_repaired(trial, damage, every):
    counts = sound(faults.damage_files(trial, damage, every))
    assert counts["build repairs"] > 10 // every
    assert counts["part is extracted again"]


def test_a_change_that_leaves_the_state_well_formed_is_caught(folder):
    state = next(folder.glob("generations/*/state.json"))
    state.write_bytes(state.read_bytes().replace(b"examples", b"exemples"))
    assert "state.json fails its checksum" in run("status", "--index", folder).stderr
    hayoo.build([], folder)
    assert str(SAMPLE) in run("status", "--index", folder).stdout


@pytest.mark.parametrize(
    ("failure", "is_damaged"),
    [("while True: pass", True), ("1 / 0", True), ("1 / 0", False)],
)
def test_a_hang_or_a_crash_is_blamed_on_damage_only_if_there_is_some(folder, failure, is_damaged):
    if is_damaged:
        faults.flip(files_by_size(folder)[0], random.Random(1))
    script = (
        "import sys, hayoo.cli.searching as searching, hayoo.cli.main as cli\n"
        f"def fail(_):\n    {failure}\n"
        "searching.Index = fail\n"
        "sys.exit(cli.main(['search', 'cook', '--index', sys.argv[1]]))"
    )
    words = [sys.executable, "-c", script, folder]
    said = subprocess.run(words, capture_output=True, text=True, timeout=60).stderr
    assert ("fails its checksum" in said, "Traceback" in said) == (is_damaged, not is_damaged)


@pytest.mark.parametrize("path", ["/?q=s", "/api/search?q=s"])
def test_damage_under_a_running_server_is_a_503_until_it_is_repaired(folder, path, capsys):
    client = create_app(Settings(str(folder)), is_daemon=True).test_client()
    for file in files_by_size(folder):
        with file.open("r+b") as opened:
            opened.write(b"\xff" * file.stat().st_size)
    assert client.get(path).status_code == 503
    assert "hayoo index" in capsys.readouterr().err
    assert "checksum" in run("serve", "--index", folder, "--port", 0).stderr
    hayoo.build([], folder)
    assert client.get(path).status_code == 200


def test_a_newer_format_is_refused_and_left_alone(folder, capsys):
    client = create_app(Settings(str(folder)), is_daemon=True).test_client()
    (folder / "manifest.json").write_text(json.dumps({"format": 99, "generation": "x"}))
    (folder / "parts/of-a-newer-kind").write_text("?")
    before = set(folder.rglob("*"))
    for words in (["search", "cook"], ["status"], ["serve", "--port", 0], ["index"]):
        failed = run(*words, "--index", folder)
        assert (failed.returncode, failed.stderr[-15:]) == (1, "Upgrade hayoo.\n")
    assert set(folder.rglob("*")) == before
    assert client.get("/api/search?q=cook").json["hits"]
    assert "Upgrade hayoo" in capsys.readouterr().err


def test_a_corrupt_part_that_no_generation_knows_is_extracted_again(folder):
    (folder / "manifest.json").unlink()
    for part in folder.glob("parts/*"):
        faults.flip(part, random.Random(1))
    assert hayoo.build(SAMPLE, folder).extracted_pages
    assert names(hayoo.open(folder).search("cook"))[0] == "cook"
