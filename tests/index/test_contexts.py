import pytest
from support import SAMPLE, names

import hayoo
from hayoo.index.format.analysis import Analyzer
from hayoo.index.format.signature_terms import compact, normalize


def configured(tmp_path, text):
    (tmp_path / "my.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    hayoo.build(SAMPLE, tmp_path / "index", config=tmp_path / "my.yaml")
    return hayoo.open(tmp_path / "index")


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("time", "getCurrentTime"),
        ("partial:twice", "shout_twice"),
        ("name:DECLUT", "declutter"),
        ("description:duplicates", "declutter"),
        ("name,description:incumbent", "insertWith"),
        ("hierarchy:strict insert", "insert"),
        ("signature:Grams->Double", "ounces"),
        ("signature:Grams  ->  Double", "ounces"),
        ("signature:IO Day", "getCurrentTime"),
        ("normalized:x->y->y->y", None),
        ("normalized:a->b->b name:shelf", None),
        ('normalized:"a -> b -> b" name:shelf', "shelfLife"),
        ("category:cooking shopping", "shoppingList"),
        ("category:kitchen shopping", None),
    ],
)
def test_shipped_contexts(index, query, name):
    assert names(index.search(query))[:1] == ([name] if name else [])


def test_a_signature_prefix_means_the_first_argument(index):
    assert set(names(index.search("signature:Int"))) == {"scale", "Grams", "Spoon"}


def test_a_type_that_nothing_matches_falls_back_on_its_shape(index):
    results = index.search("Apple -> Pear -> Pear -> Plum -> Plum")
    assert not results
    results = index.search(
        "(Apple -> Apple -> Apple) -> Pear -> Apple -> Box Pear Apple -> Box Pear Apple"
    )
    assert names(results) == ["insertWith"]
    assert "same shape" in results.notices[-1]


@pytest.mark.parametrize(
    ("signature", "shape"),
    [
        ("String -> Int -> Int", "a->b->b"),
        ("(x -> y) -> [x] -> [y]", "(a->b)->[a]->[b]"),
        ("forall k. (Ord k, Show k) => k → Bool", "a->b"),
    ],
)
def test_normalized(signature, shape):
    assert normalize(signature) == shape


def test_spacing_is_ignored_only_where_it_means_nothing():
    assert compact("Int -> Maybe  a") == compact("Int->Maybe a") != compact("Int->Maybea")


def test_tokeniser_steps():
    steps = [{"split": "identifier"}, "fold-case", {"stop-words": ["get"]}, "stem", {"truncate": 5}]
    assert Analyzer(steps).terms("getHTTPConnections_utf8") == ["http", "conne", "utf8"]


def test_a_new_context_needs_no_python_and_is_remembered(tmp_path):
    configured(
        tmp_path,
        "contexts:\n"
        "  - {name: code, xpath: doc//code, weight: 0}\n"
        "  - {name: code, preview: true, prefilter: {drop: doc//code/a}}\n",
    )
    assert not hayoo.build(SAMPLE, tmp_path / "index").changed
    index = hayoo.open(tmp_path / "index")
    (hit,) = index.search("code:250g")
    assert (hit.name, hit.as_dict()["previews"]["code"]) == ("parseGrams", "250g")
    assert not index.search("code:fetch")


def test_changing_one_key_of_a_shipped_context(tmp_path, index):
    assert names(index.search("cook"))[0] == "cook"
    changed = configured(tmp_path, "contexts: [{name: description, weight: 1000000}]")
    assert names(changed.search("cook"))[0] == "shoppingList"


def test_category_from_the_configuration(tmp_path):
    index = configured(tmp_path, "packages: {supper: {category: Evening}}")
    assert {hit.package for hit in index.search("category:evening")} == {"supper"}


def test_custom_fields_come_back_with_the_hit(tmp_path):
    (tmp_path / "chain.yaml").write_text(
        "name: haddock-xhtml\nfields:\n"
        "  safety: //table[@class='info']/tr[th='Safe Haskell']/td\n"
        "  example: doc//code\n"
    )
    index = configured(tmp_path, "transforms: [chain.yaml]")
    assert index.search("parseGrams")[0].fields == {"safety": "Safe-Inferred", "example": "250g"}


def test_a_file_saved_on_windows(tmp_path):
    index = configured(
        tmp_path, b"\xef\xbb\xbfcontexts:\r\n\r\n  - name: old \r\n    xpath: deprecated\r\n"
    )
    assert names(index.search("old:grams")) == ["ounces"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("context: []", "unknown key 'context'. Did you mean 'contexts'"),
        ("contexts: [{name: name, wieght: 2}]", "context 'name': unknown key 'wieght'.*'weight'"),
        ("contexts: [{name: name, weight: heavy}]", "weight: Expected `float`"),
        ("contexts: [{name: new}]", "add the missing key `xpath`"),
        ("contexts: [{xpath: doc}]", r"contexts\[0\]: add the missing key `name`"),
        ("contexts: [{name: new, xpath: 'doc['}]", "is not XPath"),
        ("contexts: [{name: new, xpath: 'doc[upper-case(.)]'}]", "no function upper-case"),
        ("contexts: [{name: new, xpath: ''}]", "is not XPath"),
        ("transforms: [{name: haddock-table, steps: []}]", "steps: Expected `array` of length"),
        ("packages: {larder: {category: 2020-13-45}}", "month must be"),
        ("contexts: [{name: name, tokeniser: [fold]}]", "Did you mean 'fold-case'"),
        ("contexts: [{name: name, tokeniser: [stem: klingon]}]", "'stem' cannot take"),
        ("contexts: [{name: name, scoring: bm52}]", "Did you mean 'bm25'"),
        ("transforms: [{name: haddock-table, steps: [{step: dorp}]}]", "Did you mean 'drop'"),
        ("ranking: {types: {genral: 1}}", "Did you mean 'general'"),
        ("contexts:\n\t- name: x", "line 2"),
        ("contexts: []\ncontexts: []", "line 2: the key 'contexts' appears twice"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(tmp_path, text, message):
    with pytest.raises(hayoo.HayooError, match=rf"my\.yaml.*{message}"):
        configured(tmp_path, text)
