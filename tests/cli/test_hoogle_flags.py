import json
import os
import subprocess

import pytest
from support import BIN, copy_sample, fetch, free_port, replace_in_pages, run, serving

import hayoo


@pytest.fixture
def hoogle(sample_index, monkeypatch):
    monkeypatch.setenv("HAYOO_INDEX", str(sample_index))
    return lambda *words: run(*words, command="hayoo-hoogle")


def test_json_is_utf8_in_any_locale(tmp_path):
    replace_in_pages(copy_sample(tmp_path / "docs", "larder"), "Read a label", "Read → étiquette")
    hayoo.build(tmp_path / "docs", os.environ["HAYOO_INDEX"])

    def output(flag):
        words = [BIN / "hayoo-hoogle", flag, "-qn1", "unpack"]
        return subprocess.check_output(words, env=os.environ | {"PYTHONIOENCODING": "latin-1"})

    assert "Read → étiquette".encode() in output("--json")
    assert "Read → étiquette" in json.loads(output("--jsonl"))["docs"]
    assert "Read ? étiquette".encode("latin-1") in output("--info")


def test_a_switch_may_have_a_value(hoogle):
    done = hoogle("--color=false", "--json=No", "--numbers=true", "--color", "declutter")
    assert (done.stdout, done.stderr) == ("1) Larder declutter :: Eq a => [a] -> [a]\n", "")
    assert hoogle("--color=purple", "declutter").returncode == 2


@pytest.mark.parametrize(("flags", "count"), [([], 1), (["--count=2"], 2), (["-n0"], 0)])
def test_info_gives_as_many_as_count_says(hoogle, flags, count):
    lines = hoogle("--info", *flags, "size").stdout.splitlines()
    assert sum(line.startswith("size ::") for line in lines) == count


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["generate", "base", "--local"], "hayoo index"),
        (["generate", "--database", "my.hoo"], "hayoo index"),
        (["replay", "log.txt"], "--request-log"),
        (["test", "--deep"], "hayoo status"),
    ],
)
def test_other_commands_say_what_to_run(hoogle, words, advice):
    done = hoogle(*words)
    assert (done.returncode, done.stdout, advice in done.stderr) == (1, "", True)


def test_a_command_can_be_searched_for(hoogle):
    assert hoogle("search", "generate").returncode == 0


def test_the_server_takes_every_flag(sample_index, tmp_path):
    idle = ["--cdn=x", "--haddock=x", "--links", "--scope=x", "--home=x", "--https", "--cert=x"]
    idle += ["--key=x", "--datadir=x", "--no-security-headers", "--frege"]
    port = free_port()
    command = [BIN / "hayoo-hoogle", "server", f"--database={sample_index}", f"--port={port}"]
    command += ["--local=true", "--host=", "--haskell", "--logs", *idle]
    with (
        (tmp_path / "errors").open("w") as errors,
        serving(command, port, stderr=errors, cwd=tmp_path) as url,
    ):
        assert "shoppingList" in fetch(f"{url}/?hoogle=shopp").text
    lines = (tmp_path / "errors").read_text().splitlines()
    warned = [line.split()[1] for line in lines if "has no effect" in line]
    assert warned == [flag.removesuffix("=x") for flag in idle]
    assert (tmp_path / "log.txt").exists()


@pytest.mark.parametrize(
    ("scope", "modules"),
    [
        ("module:.Larder.Sh", {"Larder.Shelf"}),
        ("module:.larder.shelf.strict.", {"Larder.Shelf.Strict"}),
        ("module:.Lard.", set()),
        ("module:.Shelf", set()),
        ("module:Shelf", {"Larder.Shelf"}),
    ],
)
def test_a_leading_dot_is_the_start_of_a_module_name(index, scope, modules):
    assert {hit.module for hit in index.search(f"empty is:exact {scope}")} == modules


def test_the_relaying_cgi_client_has_no_use_for_an_index(sample_index, tmp_path):
    def warns(*flags):
        done = run("cgi", "install", tmp_path, *flags)
        assert done.returncode == 0
        return "--index has no effect" in done.stderr

    assert warns("--index", sample_index)
    assert not warns()
    assert not warns("--direct", "--index", sample_index)
