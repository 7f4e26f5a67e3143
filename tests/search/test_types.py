import random

import pytest
from full_scan import full_scan
from support import homes, names

from hayoo.answers.index import snapshot_of
from hayoo.common import limits
from hayoo.languages.haskell.grammar import show
from hayoo.languages.haskell.parser import parse_type
from hayoo.model.grammar import WILDCARD, TypeSyntaxError
from hayoo.search.typed.goals import goals
from hayoo.search.typed.languages import type_queries
from hayoo.search.typed.search import TypeSearch
from hayoo.search.work import Work
from hayoo.types.terms import curry


def written(signature, rename=str, arguments=None):
    scheme, constructors, variables = signature

    def name(head):
        if head == WILDCARD:
            return "_"
        return rename(variables[-1 - head]) if head < 0 else constructors[head].name

    body = show(curry(scheme.arguments if arguments is None else arguments, scheme.result), name)
    context = ", ".join(show(constraint, name) for constraint in scheme.context)
    return f"({context}) => {body}" if context else body


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("forall {k} (f :: k -> Type) a. (Ord a, HasCallStack) => f a", "(Ord a) => f a"),
        ("∀ a. Eq a ⇒ a → a", "(Eq a) => a -> a"),
        ("a %1 -> b ⊸ c %m -> d", "a -> b -> c -> d"),
        ("(?size :: Int, Show a) => a", "(Show a) => a"),
        ("Int# -> State# s -> (# State# s, Int# #)", "Int# -> State# s -> (#,#) (State# s) Int#"),
        ("(# a | b #) -> (# #)", "(#|#) a b -> (##)"),
        (
            "Proxy '[a, 'True] -> T (x ': xs) \"a.b\" 3",
            'Proxy (\'[] a True) -> T ((:) x xs) "a.b" 3',
        ),
        ("(n + 1) ~ m => a `Sum` b -> (f :+: g) p", "((~) ((+) n 1) m) => Sum a b -> (:+:) f g p"),
        ("!Int -> {-# UNPACK #-} !(T a) -> T @k a", "Int -> T a -> T a"),
        ("(forall s. ST s a) -> ((->) r :: Type -> Type) a", "ST s a -> r -> a"),
        ("Data.Map.Map k (,) -> ()", "Data.Map.Map k (,) -> ()"),
    ],
)
def test_real_syntax(text, plain):
    assert written(parse_type(text)) == plain


def random_type(rng, depth=3):
    def part():
        return random_type(rng, depth - 1)

    if depth == 0 or rng.random() < 0.35:
        return rng.choice(
            ["a", "a", "b", "k", "Int", "Bool", "String", "Grams", "Name", "Item", "()"]
        )
    shape = rng.choice(
        [
            "[{}]",
            "(Maybe {})",
            "(m {})",
            "(IO {})",
            "({}, {})",
            "({} -> {})",
            "(Map {} {})",
            "(Either {} {})",
        ]
    )
    return shape.format(part(), part())


def random_query(rng):
    slots = [
        rng.choice(["_"] + [random_type(rng, rng.choice([0, 1, 1, 2]))] * 9)
        for _ in range(rng.randint(2, 4))
    ]
    context = rng.choice(["", "", "", "Ord a => ", "Monad m => "])
    return rng.choice([context + " -> ".join(slots)] * 6 + [f"-> {slots[0]}", f"{slots[0]} ->"])


def test_printing_and_parsing_agree():
    rng = random.Random(1)
    for _ in range(500):
        signature = parse_type(random_type(rng, 4))
        assert parse_type(written(signature)) == signature


def test_no_string_crashes_the_type_parser():
    rng = random.Random(2)
    pieces = [
        *"()[]{},'`!~@%*_.|#=?\"",
        "->",
        "=>",
        "::",
        "forall",
        "a",
        "T",
        "(#",
        "#)",
        " ",
        "1",
        "→",
    ]
    outcomes = set()
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 9)))
        try:
            outcomes.add(type(parse_type(text, unfinished=rng.random() < 0.5)).__name__)
        except TypeSyntaxError as error:
            assert 0 <= error.position <= len(text)
            outcomes.add("error")
    assert outcomes == {"Signature", "error"}


@pytest.mark.parametrize(
    "text", ["(" * 500, "[" * 500, "a + " * 500 + "a", "(" + "a -> " * 900 + "a)"]
)
def test_deep_types_are_refused(text):
    with pytest.raises(TypeSyntaxError, match="nest"):
        parse_type(text)


@pytest.mark.parametrize(
    ("query", "name", "why"),
    [
        ("x -> y -> Shelf x y -> Shelf x y", "insert", "same type"),
        ("Shelf k a -> k -> Maybe a", "fetch", "arguments reordered"),
        ("[Item] -> Grams", "totalWeight", "t = []"),
        ("Either e Item -> [Item]", "contents", "t = Either e"),
        ("(r -> Item) -> [Item]", "contents", "t = (->) r"),
        ("Shelf Int Item -> Shelf Int Item -> Shelf Int Item", "heavier", "a = Shelf Int Item"),
        ("[Char] -> Maybe Grams", "parseGrams", "through a synonym"),
        ("Name -> Maybe Grams", "parseGrams", "through a synonym"),
        ("Item -> String", "itemName", "through a synonym"),
        ("Recipe -> [Name]", "shoppingList", "needs another argument"),
        ("String -> Grams", "parseGrams", "result in Maybe"),
        (":: Day", "getCurrentTime", "result in IO"),
        ("Recipe -> Shelf Name Item -> Item", "cook", "result in Either"),
        ("a -> Double", "ounces", "only where a = Grams"),
        ("Perishable a => a -> Grams", "weigh", "same type"),
        ("_ -> Maybe Grams", "parseGrams", "same type"),
        ("-> Double", "ounces", "same type"),
        ("Recipe -> Shelf Name Item ->", "cook", "same type"),
        ("sco :: Int -> Grams -> Grams", None, None),
        ("sca :: Int → Grams → Grams", "scale", "same type"),
        ("Shelf k a -> k -> Maybe (a", "fetch", "arguments reordered"),
        ("Grams -> Dou", "ounces", "same type"),
        ("Recipe -> Shelf Name Item -", "cook", "same type"),
        ("Grmas -> Double", "ounces", "same type"),
    ],
)
def test_ways_to_match(index, query, name, why):
    found = {hit.name: hit.why for hit in reversed(index.search(query, limit=3).hits)}
    assert why in found[name] if name else not found


@pytest.mark.parametrize(
    ("argument", "fits"), [("Shelf Int Item", True), ("Recipe", False), ("Shelf Int Recipe", False)]
)
def test_constraints_are_checked_against_instances(index, argument, fits):
    assert names(index.search(f"weigh is:exact :: {argument} -> Grams")) == ["weigh"] * fits


def test_links_tell_namesakes_apart(index):
    strict, lazy = "Larder.Label.Label", "Larder.Label.Lazy.Label"
    assert names(index.search(f"{lazy} -> {strict}")) == ["toStrict"]
    assert names(index.search(f"{strict} -> {lazy}")) == ["fromStrict"]
    for label in ("Label", "L.Label", "X.Label"):
        assert {"Larder.Label.pack", "Larder.Label.Lazy.pack"} <= set(
            homes(index.search(f"String -> {label}"))
        )


def test_the_work_limit_is_reported(real_index, monkeypatch):
    assert not real_index.search("a -> b -> c").partial
    monkeypatch.setattr(limits, "TYPE_CANDIDATES", -35)
    results = real_index.search("a -> b -> c")
    assert results.partial
    assert "partial" in results.notices[-1]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("instance Monoid Label", ["Larder.Label.Monoid Label"]),
        ("instance Perishable", ["Larder.Measure.Perishable Item"]),
        ("instance _ Item", ["Larder.Measure.Perishable Item", "Larder.Measure.Weighable Item"]),
        ("instance Functor Shelf", ["Larder.Shelf.Internal.Functor (Shelf k)"]),
        ("instance Container +Larder.Shelf", ["Larder.Shelf.Internal.Container (Shelf k)"]),
        ("instance Monoid Item", []),
        ("instance Container (Either Int)", ["Larder.Measure.Container (Either e)"]),
    ],
)
def test_instances(index, query, found):
    assert sorted(homes(index.search(query))) == found


@pytest.fixture(params=["index", "real_index"])
def any_index(request):
    return request.getfixturevalue(request.param)


def test_the_indexed_top_k_equals_a_full_scan(any_index):
    snapshot, rng, compared = snapshot_of(any_index), random.Random(3), 0
    for _ in range(150):
        text, wanted = random_query(rng), rng.choice([1, 5, 20])
        if expected := full_scan(snapshot.generation, text, wanted):
            found = snapshot.rank(snapshot.parse(f":: {text}"), wanted).hits
            assert [(hit.score, hit.number) for hit in found] == expected, text
            compared += 1
    assert compared > 40


def test_the_sieve_keeps_back_the_rows_whose_classes_a_type_lacks(index):
    generation = snapshot_of(index).generation

    def tried(text):
        (query,) = type_queries(text, 0, generation, ["haskell"])
        search = TypeSearch(generation, "haskell", query.costs, 500, None, False)
        rows = (query.types.row(row) for _, row in search.candidates(goals(query), Work()))
        return {generation.definition(n).name for row in rows for n in row.definitions}

    assert "weigh" in tried("Item -> Grams")
    assert "weigh" not in tried("Day -> Grams")
    assert "weigh" in tried("Weighable Day => Day -> Grams")


def test_a_signature_finds_itself_in_disguise(any_index):
    rng = random.Random(4)
    entries = [entry for entry in snapshot_of(any_index).export() if entry["signature"]]
    for entry in rng.sample(entries, min(len(entries), 200)):
        signature = parse_type(entry["signature"])
        arguments = list(signature.scheme.arguments)
        if len(arguments) < 5:
            rng.shuffle(arguments)
        text = written(signature, lambda name: f"{name}1", arguments)
        text = f" {text} ".replace(" String ", " [Char] ").replace(" Day ", " Int ")
        results = any_index.search(f":: {text} package:{entry['package']}", limit=500)
        assert entry["name"] in names(results), (entry["signature"], text)


@pytest.mark.parametrize("few_hits", [0, 8000])
def test_a_filtered_search_is_the_full_result_filtered(any_index, monkeypatch, few_hits):
    monkeypatch.setattr("hayoo.search.text.index._FEW_HITS", few_hits)
    rng, compared = random.Random(5), 0
    filters = {
        "kind:constructor": lambda hit: hit.kind == "constructor",
        "-larder": lambda hit: hit.package != "larder",
        "module:.Larder.": lambda hit: "Larder" in (hit.module, *hit.also_in),
    }
    for query in [*(random_query(rng) for _ in range(40)), "in", "s", "weight of things"]:
        everything = any_index.search(query, limit=500)
        if len(everything) == 500 or everything.notices:
            continue
        for text, keep in filters.items():
            expected = [(hit.name, hit.doc) for hit in everything if keep(hit)][:5]
            if expected:
                assert [
                    (hit.name, hit.doc) for hit in any_index.search(f"{query} {text}", limit=5)
                ] == expected
                compared += 1
    assert compared > 15


@pytest.mark.parametrize("narrowing", ["", " +larder", " language:haskell", " -supper"])
def test_a_type_with_hits_is_searched_once(index, monkeypatch, narrowing):
    runs, run = [], TypeSearch.run
    monkeypatch.setattr(TypeSearch, "run", lambda *arguments: runs.append(run(*arguments)))
    assert "parseGrams" in names(index.search(f"String -> Grams{narrowing}"))
    assert len(runs) == 1
