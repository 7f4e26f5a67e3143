"""Questions in the asker's own words, with and without a sentence model."""

import random
import shutil
import subprocess
import sys

import pytest
from projects import install, write
from support import SAMPLE, missing, names, run

import hayoo
from hayoo.answers.index import snapshot_of
from hayoo.index.build import build_index
from hayoo.index.format import vectors
from hayoo.index.map.hubs import hubs_of
from hayoo.index.progress import Progress
from hayoo.index.selection import Request
from hayoo.model.entry import ExtractedPage
from hayoo.search.query.tree import leaves

KITCHEN = '''
class Kettle:
    "Heats water."
    def empty(self): "Take out all that it holds."
    def rest(self, seconds): "Suspend execution for some seconds."
class Basket:
    "Holds fruit."
    def empty(self): "Take out all that it holds."
def chop(food): "Cut food into pieces."
def slice_up(food): "Cut food into pieces."
def steep(leaves): "Leave in hot liquid."
def strain(pot): "Pour through a mesh."
def discard(food): "Delete spoiled items."
def label(jar): "Write the best before date on a lid."
def salad():
    """Make a salad.

    >>> slice_up(cucumber)
    """
def tea():
    """Make a drink.

    For a stronger brew with more tannin, give :func:`steep` another minute.
    Afterwards call :func:`strain`.
    """
'''
GUIDE = """# Breakfast

## Porridge for two

Oats want stirring all the time that they are on the stove, and fruit goes in at the very end,
so that it keeps its shape. Any fruit will do, though pears are best in the autumn, and
frozen berries are good enough in the winter. Serve it at once, in bowls that have been warmed.

```python
slice_up(pear)
strain(pot)
```
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    home = tmp_path_factory.mktemp("kitchen")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        project = write(install(home / "project", "kitchen", "1.0", KITCHEN), {"README.md": GUIDE})
        hayoo.build([project, SAMPLE], home / "index")
    return project


@pytest.fixture(scope="module")
def kitchen(project):
    return hayoo.open(project.parent / "index")


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A folder with the default model."""
    index = tmp_path_factory.mktemp("model") / "index"
    try:
        hayoo.build(SAMPLE / "supper", index, meaning=True)
    except hayoo.HayooError:
        missing("the default sentence model, from the hub,")
    return index / "meaning"


def test_of_two_with_the_same_docs_the_one_in_examples_comes_first(kitchen):
    assert names(kitchen.search("how do I cut food into pieces"))[:2] == ["slice_up", "chop"]


def test_what_others_say_beside_a_link_finds_its_target(kitchen):
    hits = {hit.name: hit for hit in kitchen.search("how to get more tannin in a brew")}
    assert hits["steep"].why[0] == "what other docs say of it"
    assert "strain" not in hits


def test_a_word_is_found_where_the_docs_write_it_as_two(kitchen):
    assert names(kitchen.search("how do I note the bestbefore"))[:1] == ["label"]


@pytest.mark.parametrize("owner", ["Kettle", "Basket"])
def test_a_word_may_name_the_owner(kitchen, owner):
    first = kitchen.search(f"how can I empty my {owner.lower()}s")[0]
    assert first.qualified_name == f"kitchen.{owner}.empty"
    assert first.why[:2] == ["name", "its type or module"]


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("an empty one in Python", "python"),
        ("Python3: an empty one", "python"),
        ("an empty one using haskell?", "haskell"),
    ],
)
def test_a_named_language_is_a_preference_and_no_filter(kitchen, question, language):
    languages = [hit.language for hit in kitchen.search(question) if hit.name == "empty"]
    assert languages[0] == language
    assert {"python", "haskell"} == set(languages)


@pytest.mark.parametrize(
    "title",
    [
        "How do I cut food into pieces?",
        "Python: cut food (any food) into pieces",
        'How to cut food into 5" pieces',
        'How to cut "pears" into pieces',
        "cut food into pieces :)",
        "How can I cut food -> pieces",
        "cut food into peices",
        "Cut food, e.g. my_list[0], into pieces",
    ],
)
def test_a_title_is_read_as_it_is_typed(kitchen, title):
    results = kitchen.search(title)
    assert (results.read_as, results[0].name) == ("words", "slice_up")


def test_syntax_still_counts_among_many_words(kitchen):
    assert "slice_up" not in names(kitchen.search("(cut food into pieces) NOT slice"))
    assert names(kitchen.search('cut or pour "a mesh" please')) == ["strain"]
    assert names(kitchen.search("cut food into pieces name:chop")) == ["chop"]
    assert kitchen.search("what does <+> do")[0].name == "<+>"


def test_any_title_gives_words_that_lie_where_they_say(kitchen):
    pieces = [*"()[]\"'`:?,.#<>", "food", "in", "Python", "a.b", "x->y", "é", "<$>"]
    seeded, snapshot = random.Random(3), snapshot_of(kitchen)
    for _ in range(300):
        title = "How do I cut " + " ".join(seeded.choices(pieces, k=seeded.randint(1, 9)))
        for word in leaves(snapshot.parse(title).plain.words):
            assert word.text in title[word.position :]
        kitchen.search(title).as_dict(explain=True)


def test_pages_join_up_and_scores_add_up(kitchen):
    question = "how to take out an item or a shelf"
    whole = kitchen.search(question, limit=500)
    pages = [
        hit.url for n in range(0, 12, 3) for hit in kitchen.search(question, offset=n, limit=3)
    ]
    assert pages == [hit.url for hit in whole][:12]
    assert whole.total == len(whole)
    assert whole[0].as_dict(explain=True)["explain"]["score"] == pytest.approx(
        whole[0].score, abs=0.01
    )


def test_a_guide_whose_heading_is_the_question_goes_first(kitchen):
    assert kitchen.search("make porridge for two")[0].name == "Porridge for two"
    assert kitchen.search("make a salad")[0].name == "salad"


def test_an_entry_shows_what_goes_with_it(kitchen):
    shown = kitchen.show("kitchen.strain").as_dict()
    assert {each["name"] for each in shown["see_also"]} == {"steep", "slice_up"}
    (guide,) = shown["guides"]
    assert guide["title"].endswith("Porridge for two")
    assert "See also: `kitchen." in kitchen.show("kitchen.strain").as_markdown()
    assert kitchen.show("kitchen.chop").as_dict()["see_also"] == []


def test_a_guide_counts_though_it_is_not_indexed(tmp_path):
    docs = shutil.copytree(SAMPLE / "larder", tmp_path / "larder")
    link = '<a href="../Larder-Shelf-Lazy.html#v:fetch"><code>fetch</code></a>'
    text = f"<h1 id='r'>Rummaging</h1><p>To rummage for a hidden biscuit, use {link}.</p>"
    write(docs, {"guide/a.html": f"<html><body>{text}<p>{'Be patient. ' * 30}</p></body></html>"})
    summary = hayoo.build(docs, tmp_path / "index")
    index = hayoo.open(tmp_path / "index")
    assert summary.skipped["prose page, which --prose would index"] == 1
    assert names(index.search("how to rummage for a biscuit")) == ["fetch"]
    (guide,) = index.show("Larder.Shelf.fetch").as_dict()["guides"]
    assert guide == {"title": "Rummaging", "url": f"file://{docs}/guide/a.html#r"}


@pytest.mark.parametrize(
    ("language", "code", "calls"),
    [
        ("python", "k = Kettle()\nk.empty()", [("", "Kettle"), ("Kettle", "empty")]),
        ("python", "os.path.join(a).strip()", [("path", "join"), ("?", "strip")]),
        (
            "rust",
            "let v = Vec::new(); v.push(1); vec!(2)",
            [("Vec", "new"), ("Vec", "push"), ("", "vec")],
        ),
        ("haskell", "M.insert k (succ x)", [("M", "insert"), ("", "succ")]),
    ],
)
def test_the_calls_in_an_example(language, code, calls):
    page = ExtractedPage("api", "", "", None, "", [], [], [], [], [(language, code)])
    assert [hub.calls for hub in hubs_of(page)] == [calls]


class Embedded(Progress):
    total = 0

    def stage(self, name, total=0, unit=""):
        self.total += total * (unit == "text")


def test_a_model_finds_what_shares_no_word_and_embeds_only_what_is_new(tmp_path, model):
    def build(code, meaning=None):
        project, progress = install(tmp_path / "project", "kitchen", "1.0", code), Embedded()
        build_index(str(tmp_path / "index"), Request([str(project)], meaning=meaning), progress)
        return progress.total

    assert build(KITCHEN) == 0
    index = hayoo.open(tmp_path / "index")
    assert "rest" not in names(index.search("pause my program briefly"))
    assert build(KITCHEN, str(model)) > 10
    first = index.search("pause my program briefly")[0]
    assert (first.name, first.why) == ("rest", ["similar meaning"])
    assert names(index.search("pause my program briefly -kitchen")) == []
    assert build(KITCHEN + 'def boil(): "Heat until it bubbles."') == 1
    assert index.search("pause my program briefly")[0].name == "rest"
    build(KITCHEN, False)
    assert "rest" not in names(index.search("pause my program briefly"))


def test_the_most_useful_are_embedded_first_and_answer_at_once(tmp_path, model, monkeypatch):
    class Interrupting(Progress):
        def advance(self, amount):
            if list(tmp_path.glob("index/generations/*/meaning/vectors")):
                raise KeyboardInterrupt

    monkeypatch.setattr("hayoo.index.meaning.embedding._FIRST_STAGE", 8)
    request = Request([str(install(tmp_path / "project", "kitchen", "1.0", KITCHEN))])
    with pytest.raises(KeyboardInterrupt):
        build_index(str(tmp_path / "index"), request._replace(meaning=str(model)), Interrupting())
    index = hayoo.open(tmp_path / "index")
    assert index.search("carve up my dinner")[0].name == "slice_up"
    assert "Kettle" not in names(index.search("a boiler appliance"))
    build_index(str(tmp_path / "index"), request)
    assert "Kettle" in names(index.search("a boiler appliance"))


def test_names_and_types_never_load_the_model(model):
    code = (
        "import hayoo, sys; index = hayoo.open(sys.argv[1]);"
        "[index.search(q) for q in ('size', 'si', 'Supper.size', 'Recipe -> Int')];"
        "print('onnxruntime' in sys.modules);"
        "index.search('how large is it'); print('onnxruntime' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, model.parent], text=True)
    assert printed.split() == ["False", "True"]


def test_loading_the_model_leaves_time_to_mend_a_typo(model, monkeypatch):
    load, now = vectors.Model.__init__, [0]

    def slow_load(*arguments):
        now[0] += 10
        load(*arguments)

    monkeypatch.setattr("hayoo.common.clock.thread_time", lambda: now[0])
    monkeypatch.setattr(vectors.Model, "__init__", slow_load)
    results = hayoo.open(model.parent).search("how do I take the ingrdients")
    assert (results.partial, results.corrected) == (False, "how do I take the ingredients")


def test_a_bad_model_is_refused_and_the_good_one_stays(tmp_path, model):
    index = shutil.copytree(model.parent, tmp_path / "index")
    write(tmp_path / "bad", {"model.onnx": "no model", "tokenizer.json": "{}"})
    for folder, complaint in ((tmp_path / "bad", "does not work"), (SAMPLE, "needs a tokenizer")):
        outcome = run("index", "--index", index, "--model", folder)
        assert outcome.returncode == 1
        assert complaint in outcome.stderr
    assert not hayoo.open(index).search("how many are in the recipe").notices


def test_damaged_vectors_leave_the_words(tmp_path, model):
    index = shutil.copytree(model.parent, tmp_path / "index")
    next(index.glob("generations/*/meaning/vectors")).write_bytes(b"damaged")
    results = hayoo.open(index).search("the size of a recipe")
    assert results[0].name == "size"
    assert "sentence model cannot be read" in results.notices[0]


def test_picking_by_signs_first_keeps_the_nearest(tmp_path, model, monkeypatch):
    hayoo.build(
        install(tmp_path / "p", "kitchen", "1.0", KITCHEN), tmp_path / "i", meaning=str(model)
    )
    monkeypatch.setattr("hayoo.index.format.nearest._SHORTLIST", 5)
    assert hayoo.open(tmp_path / "i").search("pause my program briefly")[0].name == "rest"
