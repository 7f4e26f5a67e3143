import json
import os
import subprocess

import pytest
from support import BIN, fetch, free_port, missing, program, run, serving

from hayoo.web.app import create_app
from hayoo.web.settings import Settings


def rows(client, query, **more):
    return client.get("/", query_string={"mode": "json", "hoogle": query, **more}).json


def test_a_row(client):
    docs = "http://localhost/docs/supper-0.3"
    assert rows(client, "shoppingList") == [
        {
            "url": f"{docs}/Supper.html#v:shoppingList",
            "module": {"name": "Supper", "url": f"{docs}/Supper.html"},
            "package": {"name": "supper", "url": f"{docs}/index.html"},
            "item": "<span class=name><s0>shoppingList</s0></span> :: "
            "Recipe -&gt; Shelf Name Item -&gt; [Name]",
            "type": "",
            "docs": "<p>List the ingredients that <code><a>cook</a></code> would miss.</p>\n",
        }
    ]


@pytest.mark.parametrize(
    ("query", "item"),
    [
        ("<+>", "<span class=name>(<s0>&lt;+&gt;</s0>)</span> :: Grams -&gt; Grams -&gt; Grams"),
        (
            "Perishable",
            "<b>class</b> Weighable a =&gt; <span class=name><s0>Perishable</s0></span> a",
        ),
        ("Larder.Measure", "<b>module</b> Larder.<span class=name><s0>Measure</s0></span>"),
        ("", "<b>package</b> <span class=name><s0>larder</s0></span>"),
    ],
)
def test_items(client, query, item):
    assert rows(client, query)[0]["item"] == item


def test_modules_and_packages_have_empty_parents(client):
    module, package = rows(client, "is:module supper")[0], rows(client, "supper is:p")[0]
    assert (module["type"], module["module"], module["package"]["name"]) == ("module", {}, "supper")
    assert (package["type"], package["module"], package["package"]) == ("package", {}, {})


def test_parameters(client):
    everything = rows(client, "s")
    assert rows(client, "s", start=3, count=2) == everything[2:4]
    assert rows(client, "s", start="x", count="y", scope="set:stackage") == everything
    assert rows(client, "s", count=0) == rows(client, "a AND") == []
    (plain,) = rows(client, "size", scope="package:supper", format="text")
    assert (plain["item"], plain["docs"]) == (
        "size :: Recipe -> Int",
        "Count the ingredients of a recipe.\n",
    )
    assert (
        client.get("/?mode=embed").status_code
        == client.get("/?mode=json&format=x").status_code
        == 400
    )


def test_suggestions(client):
    assert client.get("/?mode=suggest&hoogle=declu").json == ["declu", ["declutter"]]


@pytest.mark.parametrize(
    ("allowed", "answer"),
    [
        ((), None),
        (("https://b.example",), None),
        (("https://a.example",), "https://a.example"),
        (("*",), "*"),
    ],
)
def test_cross_origin_access_is_off_until_allowed(sample_index, allowed, answer):
    client = create_app(Settings(str(sample_index), allowed)).test_client()
    for path in ("/?mode=json&hoogle=size", "/api/search?q=size"):
        reply = client.get(path, headers={"Origin": "https://a.example"})
        assert reply.headers.get("Access-Control-Allow-Origin") == answer


@pytest.fixture
def hoogle(sample_index, tmp_path, monkeypatch):
    monkeypatch.setenv("HAYOO_INDEX", str(sample_index))
    (tmp_path / "hoogle").symlink_to(BIN / "hayoo-hoogle")
    return tmp_path / "hoogle"


@pytest.mark.parametrize(
    ("words", "output"),
    [
        (["declutter"], "Larder declutter :: Eq a => [a] -> [a]\n"),
        (
            ["search", "--color", "--numbers", "-qn1", "Grams", "->", "Double"],
            "1) Larder ounces :: Grams -> Double\n",
        ),
        (["size", "-larder", "--database=default.hoo"], "Supper size :: Recipe -> Int\n"),
        (["-i", "unpack"], "unpack :: Label -> String\nlarder Larder.Label\nRead a label.\n\n"),
        (["--json", "zzzzzz"], "No results found\n"),
        (["-n1", "-q", "size"], "Larder size :: Shelf k a -> Int\n"),
        (
            ["--count=1", "size"],
            "Larder size :: Shelf k a -> Int\n"
            "-- plus more results not shown, pass --count=11 to see more\n",
        ),
    ],
)
def test_command_line_output(hoogle, words, output):
    done = run(*words, command=hoogle)
    assert (done.returncode, done.stdout) == (0, output)


def test_command_line_json_and_links(hoogle):
    array = json.loads(run("--json", "--count=2", "s", command=hoogle).stdout)
    lines = run("search", "--jsonl", "-q", "--count=2", "s", command=hoogle).stdout.splitlines()
    assert array == [json.loads(line) for line in lines]
    assert "<span" not in array[0]["item"]
    assert (
        run("search", "-cl", "cook", command=hoogle)
        .stdout.splitlines()[0]
        .endswith("Supper.html#v:cook")
    )


def test_server(hoogle):
    port = free_port()
    with serving([hoogle, "server", "--local", "-p", port], port) as url:
        assert "shoppingList" in fetch(f"{url}/?hoogle=shopp").text


def emacs(hoogle, script):
    prelude = "(progn (package-initialize) (unless (require 'haskell-hoogle nil t) (kill-emacs 9)))"
    command = [program("emacs"), "--batch", "--eval", prelude, "--eval", script]
    path = f"{hoogle.parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command,
        capture_output=True,
        errors="replace",
        timeout=120,
        env={**os.environ, "PATH": path},
    )
    if done.returncode == 9:
        missing("Emacs's haskell-mode")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_emacs_haskell_mode_searches(hoogle):
    script = """(dolist (call '(("[Item] -> Grams" nil) ("unpack" t)))
                  (apply #'haskell-hoogle call)
                  (princ (with-current-buffer "*hoogle*" (buffer-string))))"""
    output = emacs(hoogle, script)
    assert "Larder totalWeight :: (Container t, Weighable a) => t a -> Grams" in output
    assert "Read a label." in output


def test_emacs_haskell_mode_starts_the_server(hoogle):
    script = f"""(progn (setq haskell-hoogle-port-number {free_port()})
        (haskell-hoogle-start-server)
        (unwind-protect
            (let ((url (format "http://127.0.0.1:%d/?hoogle=shopp" haskell-hoogle-port-number))
                  (url-proxy-services '(("no_proxy" . "."))) (tries 0) (page "")
                  (url-mime-encoding-string "identity"))
              (while (and (string= page "") (< (setq tries (1+ tries)) 200))
                (sleep-for 0.2)
                (ignore-errors (with-current-buffer (url-retrieve-synchronously url t t 30)
                                 (setq page (buffer-string)))))
              (princ page))
          (haskell-hoogle-kill-server)))"""
    assert "shoppingList" in emacs(hoogle, script)
