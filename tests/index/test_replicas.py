import json
import os
import random
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import faults
import pytest
from support import (
    BIN,
    ROOT,
    copy_sample,
    fetch,
    program,
    query_server,
    replace_in_pages,
    wait_until,
)

import hayoo
from hayoo.index.format.store import current_generation
from hayoo.web.app import create_app
from hayoo.web.settings import Settings

pytestmark = pytest.mark.slow


@pytest.fixture
def publish(tmp_path):
    docs = copy_sample(tmp_path / "docs")

    def build(minor):
        replace_in_pages(docs, f"supper-0.{minor - 1}", f"supper-0.{minor}")
        hayoo.build(docs, tmp_path / "the index")
        return Path(current_generation(str(tmp_path / "the index")))

    return build


@pytest.fixture
def replica(tmp_path):
    return tmp_path / "the replica"


@pytest.fixture
def copy_as_documented(tmp_path, replica):
    program("rsync")
    manual = (ROOT / "docs/deploy.md").read_text()
    script = re.search(r"## Replicas.*?```sh\n(.*?)```", manual, re.DOTALL)[1]
    places = {"FROM": str(tmp_path / "the index"), "TO": str(replica)}
    environment = os.environ | places | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    return lambda: subprocess.run(["sh", "-c", script], env=environment).returncode


def version(url):
    reply = fetch(f"{url}/api/search?q=cook")
    assert reply.status == 200
    return json.loads(reply.body)["hits"][0]["version"]


def test_the_documented_commands_under_a_running_server(publish, replica, copy_as_documented):
    publish(3)
    assert copy_as_documented() == 0
    is_over = Event()

    def keep_asking(url):
        seen = set()
        while not is_over.wait(0.005):
            seen.add(version(url))
        return seen

    with query_server(replica) as url, ThreadPoolExecutor() as pool:
        asking = pool.submit(keep_asking, url)
        try:
            for minor in (4, 5, 6):
                generation = publish(minor)
                assert copy_as_documented() == 0
                assert version(url) == f"0.{minor}"
        finally:
            is_over.set()
        assert len(asking.result()) > 1
    assert sorted(os.listdir(replica)) == ["generations", "manifest.json"]
    assert os.listdir(replica / "generations") == [generation.name]
    assert not list(replica.rglob("state.json"))


def test_a_bad_copy_keeps_the_old_generation_and_another_mends_it(
    publish, replica, copy_as_documented
):
    old = publish(3)
    assert copy_as_documented() == 0
    settings = publish(4) / "settings.json"
    whole = settings.read_bytes()
    faults.flip(settings, random.Random(1))
    assert copy_as_documented() == 1
    assert (replica / "generations" / old.name).is_dir()
    settings.write_bytes(whole)
    assert copy_as_documented() == 0
    assert hayoo.open(replica).search("cook")[0].version == "0.4"


def test_a_careless_copy(publish, replica, tmp_path, capfd):
    publish(3)
    shutil.copytree(tmp_path / "the index", replica)
    new = publish(4)
    manifest = (tmp_path / "the index/manifest.json").read_bytes()
    files = {
        replica / "generations" / new.name / path.relative_to(new): path.read_bytes()
        for path in new.rglob("*")
        if path.is_file() and path.name != "state.json" and path.suffix != ".lock"
    }

    def write_all(shape):
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if path.suffix == ".json" else shape(content))

    def assert_both_answer_as_before():
        assert {version(url) for _ in range(4)} == {"0.3"}
        # As a worker does that starts now.
        fresh = create_app(Settings(str(replica)), is_daemon=True).test_client()
        assert fresh.get("/api/search?q=cook").json["hits"][0]["version"] == "0.3"
        return fresh

    with query_server(replica, "--workers", 1) as url:
        assert version(url) == "0.3"
        (replica / "manifest.json").write_bytes(manifest[:9])
        assert version(url) == "0.3"
        (replica / "manifest.json").write_bytes(manifest)
        assert_both_answer_as_before()
        for shape in (
            lambda content: content[: len(content) // 2],
            lambda content: bytes(len(content)),
            lambda content: content[:-9] + bytes(9),
            # Written out of order: the first bytes are the last to come.
            lambda content: bytes(8) + content[8:],
        ):
            write_all(shape)
            fresh = assert_both_answer_as_before()
        write_all(lambda content: content)
        wait_until(lambda: version(url) == "0.4", "the new generation")
        wait_until(lambda: '"version":"0.4"' in fresh.get("/api/search?q=cook").text, "the same")
    assert "Answering from an earlier generation" in capfd.readouterr().err
