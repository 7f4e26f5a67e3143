"""What the examples in the docs teach about short names."""

import pytest

from hayoo.index.format.aliases import likeliest_aliases
from hayoo.index.map.aliases import aliases_in


@pytest.mark.parametrize(
    ("language", "code", "found"),
    [
        ("python", ">>> import larder.units as lu", "lu larder.units"),
        ("python", "from larder import units as u", "u larder.units"),
        ("python", "In [3]: jar = lu.Jar(size=3)", "jar lu.Jar"),
        ("python", "with Shelf('a') as shelf:", "shelf Shelf"),
        ("haskell", "import qualified Larder.Shelf as S", "S Larder.Shelf"),
        ("haskell", "import Larder.Shelf qualified as S", "S Larder.Shelf"),
        ("rust", "let mut shelf = larder::Shelf::new();", "shelf larder.Shelf"),
        ("rust", "use larder::units as u;", "u larder.units"),
        ("java", "List<Jar> jars = shelf.all();", "jars List"),
        ("typescript", "import * as L from 'larder';", "L larder"),
        ("typescript", "const shelf = new Shelf<Jar>();", "shelf Shelf"),
        ("ocaml", "module S = Larder.Shelf", "S Larder.Shelf"),
        ("c++", "namespace u = larder::units;", "u larder.units"),
    ],
)
def test_each_language_s_ways_to_name(language, code, found):
    assert aliases_in([(language, code)]) == {f"{found} {language}"}


def test_a_keyword_argument_or_an_unfinished_path_is_no_alias():
    assert aliases_in([("python", "weigh(jar = Jar())\nimport larder. as x")]) == set()


def test_folders_vote_and_a_stray_use_is_left_out():
    folders = [{"s Shelf python": 20, "s Scale python": 1}, {"s Stock python": 30}]
    assert likeliest_aliases(folders) == ["s 0 Stock python", "s 1 Shelf python"]
