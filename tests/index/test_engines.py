"""The contract that both engines keep."""

import random
from collections import Counter

import pytest
from plain_engine import PlainEngine
from projects import install
from support import ROOT, SAMPLE, missing, run

import hayoo
from hayoo.answers.complete import complete
from hayoo.answers.facets import facets
from hayoo.answers.index import snapshot_of
from hayoo.answers.solr_index import SolrIndex
from hayoo.index.format import fields, queries
from hayoo.index.format.queries import EVERYTHING, NOTHING, Fixed, Term
from hayoo.index.solr.documents import Documents

SITES = ("sphinx/lookup", "rustdoc/lookup", "javadoc/lookup")
GUIDES = {
    "en": "<h1>Storing bread</h1><p>A cool shelf keeps it fresh.</p>",
    "de": "<h1>Brot lagern</h1><p>In einem kühlen Regal bleibt es frisch.</p>",
    "ja": "<h1>パンの保存</h1><p>涼しい棚に置きます。</p>",
}
CODE = """
def steep(leaves): "Leave in hot liquid."
def rest(seconds): "Suspend execution for some seconds."
def 𠮷_größe(a): "AND OR NOT ${solr.home} {!lucene} a,b back\\\\slash 🍞"
def tea():
    "For a stronger brew with more tannin, give :func:`steep` another minute."
"""
SYNTAX = [
    *("*", "*:*", "?", "AND", "OR", "NOT", "TO", "a OR b", "id:1", "record:*", "_query_:x"),
    *("{!lucene}*:*", "{!func}1", "${solr.home}", "$part0", "/.*/", "[* TO *]", ")", "a)(*:*"),
    *("\\u002a", "a,b", ".*", "\\d", "~", "@", "#", "<1-9>", "&&", "🍞", "\t", "\x00", "x" * 900),
    *("\\", '"', "^=9"),
]
NAME, WORDS, PARTS = map(fields.terms_field, ("name", "description", "partial"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("engines")
    (home / "guide").mkdir()
    for language, text in GUIDES.items():
        page = f'<html lang="{language}"><meta charset="utf-8"><body>{text}</body></html>'
        (home / f"guide/{language}.html").write_text(page)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        project = install(home / "project", "kitchen", "1.0", CODE)
        sites = [ROOT / "tests/sites" / site for site in SITES]
        hayoo.build([SAMPLE, home / "guide", project, *sites], home / "index")
        yield home / "index"


@pytest.fixture(scope="module")
def embedded(folder):
    return hayoo.open(folder)


def published(folder, url):
    done = run("index", "--index", folder, "--solr", url, "--shards", 3)
    assert done.returncode == 0, done.stderr
    return SolrIndex(url)


@pytest.fixture(scope="module")
def on_solr(folder, solr):
    return published(folder, f"{solr.urls[0]}/contract")


@pytest.fixture(params=["embedded", pytest.param("on_solr", marks=pytest.mark.slow)])
def engine(request):
    return snapshot_of(request.getfixturevalue(request.param)).generation.engine


@pytest.fixture(scope="module")
def plain(embedded):
    generation = snapshot_of(embedded).generation
    return PlainEngine(Documents(generation).of(range(len(generation.importance))))


def random_leaf(rng, plain):
    def some(field, count=1):
        numbers = [n for n in plain.documents if len(plain.terms(n, field)) >= count]
        terms = plain.terms(rng.choice(numbers), field)
        start = rng.randrange(len(terms) - count + 1)
        return terms[start : start + count]

    (name,), (first, second) = some(NAME), some(PARTS, 2)
    misspelt = name[:1] + name[2:3] + name[1:2] + name[3:]
    long_name = next(n for (n,) in iter(lambda: some(NAME), None) if len(n) > 5 and n.isalpha())
    return rng.choice(
        [
            Term(fields.SCOPE, *some(fields.SCOPE)),
            Term(NAME, name),
            queries.AnyTerm(WORDS, some(WORDS, 3)),
            queries.Near(NAME, name[:2], 0, True),
            queries.Near(NAME, misspelt + "q" * 3 * (len(name) < 4), 1, False),
            queries.Near(NAME, f"q{long_name[1:5]}", 1, True),
            queries.Containing(fields.SCOPE, "n:", long_name[2:4]),
            queries.Substring(fields.grams_field("name"), long_name[1:]),
            queries.Phrase(WORDS, some(WORDS, 2)),
            queries.PhraseStart(PARTS, [first, second[:2]]),
            queries.Density(WORDS, some(WORDS, rng.choice([1, 2]))),
            queries.Numbered(rng.sample(sorted(plain.documents), rng.choice([0, 2, 40]))),
            EVERYTHING,
            NOTHING,
        ]
    )


def random_query(rng, plain, depth=3):
    def parts(least, most):
        return [random_query(rng, plain, depth - 1) for _ in range(rng.randint(least, most))]

    forms = [
        lambda: random_leaf(rng, plain),
        lambda: Fixed(*parts(1, 1), rng.choice([0, 0.001, 40_000])),
        lambda: queries.Scaled(*parts(1, 1), rng.choice([0.25, 7])),
        lambda: queries.AllOf(parts(0, 2), parts(0, 1), parts(0, 2)),
        lambda: queries.AnyOf(parts(2, 4), rng.choice([1, 1, 2])),
        lambda: queries.BestOf(parts(1, 3), rng.choice([0, 0.3])),
    ]
    return rng.choice(forms if depth else forms[:1])()


def test_any_query_finds_and_scores_what_it_should(engine, plain):
    rng, with_hits = random.Random(20), 0
    for _ in range(200):
        expected = plain.scores(query := random_query(rng, plain))
        found = engine.best(query, engine.size)
        # An index keeps the length of a long field only roughly.
        assert {hit.number: hit.score for hit in found} == pytest.approx(expected, rel=0.04), query
        assert engine.count(query) == len(expected)
        assert found == sorted(found, key=lambda hit: (-hit.score, hit.order))
        with_hits += bool(expected)
    assert with_hits > 100


@pytest.mark.parametrize("weight", fields.WEIGHTS)
def test_a_weight_multiplies_and_a_short_list_starts_the_long_one(engine, plain, weight):
    found = engine.best(Fixed(EVERYTHING, 2), engine.size + 1, weight)
    expected = {number: 2 * document[weight] for number, document in plain.documents.items()}
    assert {hit.number: hit.score for hit in found} == pytest.approx(expected, rel=1e-4)
    assert engine.best(Fixed(EVERYTHING, 2), 7, weight) == found[:7]


def test_terms_are_counted_over_the_whole_index(engine, plain):
    def counts(field, numbers):
        return Counter(term for number in numbers for term in {*plain.terms(number, field)})

    for field in (fields.SCOPE, NAME, WORDS):
        expected = counts(field, plain.documents)
        engine.expect(expected)
        assert {term: engine.having(field, term) for term in expected} == expected
    for among in (None, Term(fields.SCOPE, "p:larder")):
        expected = counts(fields.SCOPE, plain.scores(among or EVERYTHING))
        kinds = {term: count for term, count in expected.items() if term.startswith("k:")}
        assert dict(engine.terms(fields.SCOPE, "k:", among)) == kinds


@pytest.mark.parametrize("text", SYNTAX, ids=lambda text: ascii(text[:20]))
def test_text_is_never_syntax(engine, plain, text):
    ways = [Term(NAME, text), Term(fields.SCOPE, text), queries.Phrase(WORDS, ["shelf", text])]
    ways += [queries.Near(NAME, text, 0, True), queries.PhraseStart(PARTS, ["total", text])]
    ways += [queries.Near(NAME, f"qz{text[:20]}qz", 1, is_prefix) for is_prefix in (True, False)]
    for query in ways:
        assert engine.count(query) == len(plain.scores(query)), query
    assert engine.having(NAME, text) == len(plain.scores(ways[0]))
    assert engine.terms(fields.SCOPE, text) == engine.terms(fields.SCOPE, text, EVERYTHING) == []


def test_records_come_in_the_order_asked(engine, plain):
    numbers = random.Random(1).choices(sorted(plain.documents), k=250)
    names = [plain.documents[number]["record"].partition(",")[0].encode() for number in numbers]
    assert [record.partition(b",")[0] for record in engine.records(numbers)] == names


def answer_of(index, query):
    snapshot = snapshot_of(index)
    try:
        results, ranking = snapshot.answer(query, 0, 10, None)
    except hayoo.QueryError as error:
        return str(error)
    whole = results.as_dict()
    return whole, facets(ranking, results.hits), complete(snapshot, query)


@pytest.mark.parametrize(
    "query",
    [
        *("s", "weigh", "totalWe", "eigh", "wiegh", "totalWieg", "~wiegh", "!Weight", "𠮷_größe"),
        *(
            "Shelf.ins",
            "df.groupby",
            "Rack::sort",
            "+larder",
            "kind:class -larder",
            "<+>",
            "+lardr s",
        ),
        *("a -> Int", "[a] -> a +larder", "Grams -> String", "instance Monoid", "weigh OR size"),
        *("the weight of a shelf", "how do I get more tannin in Python", '"on the scales"'),
        *(
            "storing bread",
            "Brot lagern",
            "パンの保存",
        ),
        *SYNTAX,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_both_give_the_same_answer(embedded, on_solr, query):
    assert answer_of(on_solr, query) == answer_of(embedded, query)


@pytest.mark.parametrize("groups", [1, 70])
def test_a_query_past_solr_s_limit_is_refused(on_solr, groups):
    texts = [f"w{number}" for number in range(70_000)]
    parts = [Fixed(queries.AnyTerm(NAME, texts[n::groups]), n + 1) for n in range(groups)]
    with pytest.raises(hayoo.QueryError, match="booleanClauses"):
        snapshot_of(on_solr).generation.engine.best(queries.AnyOf(parts), 1)


def test_a_long_question_is_answered(on_solr):
    words = ["put it on the scales", *(f"{a}{b}ness" for a in "bcdfg" for b in "aeiou")]
    assert "weigh" in [hit.name for hit in on_solr.search(" ".join(words))]


@pytest.mark.parametrize("name", ["tables.Frame", "Larder.Shelf", "kitchen.tea", "larder"])
def test_both_show_the_same_entry(embedded, on_solr, name):
    assert on_solr.show(name).as_dict() == embedded.show(name).as_dict()


def test_both_find_the_same_by_meaning(tmp_path, solr):
    try:
        hayoo.build(
            [SAMPLE, install(tmp_path / "p", "kitchen", "1.0", CODE)], tmp_path / "i", meaning=True
        )
    except hayoo.HayooError:
        missing("the default sentence model, from the hub,")
    both = published(tmp_path / "i", f"{solr.urls[0]}/meaning"), hayoo.open(tmp_path / "i")
    for query in ("pause my program briefly", "make my tea stronger +kitchen", "how heavy is it"):
        found, expected = (index.search(query, limit=5) for index in both)
        assert [hit.name for hit in found] == [hit.name for hit in expected]
        assert [hit.score for hit in found] == pytest.approx([h.score for h in expected], abs=0.05)
    first = both[0].search("pause my program briefly")[0]
    assert (first.name, first.why) == ("rest", ["similar meaning"])
