"""Follows docs/extending.md, and tries the rest of what it describes."""

import re
import shlex

import pytest
from support import ROOT, run

import hayoo

MANUAL = (ROOT / "docs" / "extending.md").read_text()


def block(kind):
    return re.search(rf"```{kind}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def project(tmp_path):
    (tmp_path / "site/modules").mkdir(parents=True)
    (tmp_path / "site/modules/shelf.html").write_text(block("html"))
    (tmp_path / "hayoo.yaml").write_text(block("yaml"))
    return tmp_path


def test_the_example_prints_what_the_manual_shows(project):
    commands = [part.split("\n", 1) for part in block("console").split("$ hayoo ")[1:]]
    assert len(commands) == 4
    for command, shown in commands:
        done = run(*shlex.split(command), cwd=project)
        assert done.returncode == 0, done.stderr
        assert done.stdout == shown or not shown


def test_the_example_gives_the_package_and_the_link(project):
    hayoo.build(project / "site", project / "index", config=project / "hayoo.yaml")
    (hit,) = hayoo.open(project / "index").search("signature:Jar:we")
    assert (hit.package, hit.version, hit.kind, hit.language) == ("larder", "1.4", "method", "lua")
    assert hit.url == f"file://{project}/site/modules/shelf.html#Jar:weigh"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("name: h2/b", "name: $title", r"\$title is not defined"),
        ("name: h2/b", "name: find(h2, '(')", "not XPath"),
        ("name: h2/b", "name: find(h2)", "not XPath"),
        ("doc: p", "docs: p", "Did you mean 'doc'"),
    ],
)
def test_a_mistake_in_a_rule_is_named(project, old, new, message):
    (project / "hayoo.yaml").write_text(block("yaml").replace(old, new))
    with pytest.raises(hayoo.HayooError, match=message):
        hayoo.build(project / "site", project / "index", config=project / "hayoo.yaml")
