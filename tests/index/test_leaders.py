"""A search that stops after the important definitions must find what a whole one would."""

from string import ascii_letters

import pytest

from hayoo.answers.index import snapshot_of
from hayoo.index.format import leaders
from hayoo.index.format.queries import EVERYTHING, Fixed
from hayoo.index.format.text_folder import TextFolder


def test_leaders_come_first_and_each_part_keeps_the_order_of_the_docs(index):
    generation = snapshot_of(index).generation
    found = generation.engine.best(Fixed(EVERYTHING, 1), generation.engine.size)
    order = [
        (not leaders.is_leader(generation.importance[hit.number]), hit.number)
        for hit in found
        if generation.definition(hit.number).kind != "instance"
    ]
    assert order == sorted(order)
    assert {is_other for is_other, _ in order} == {False, True}


@pytest.mark.parametrize("narrowing", ["", " -supper", " language:haskell"])
def test_stopping_early_changes_no_hit(index, monkeypatch, narrowing):
    searches, best = [], TextFolder.best

    def noted(folder, query, *more):
        searches.append(repr(leaders.LEADER) in repr(query))
        return best(folder, query, *more)

    def hits():
        found = (index.search(c + narrowing, limit=n) for c in ascii_letters for n in (2, 9))
        return [[(hit.address, hit.score) for hit in results] for results in found]

    monkeypatch.setattr(TextFolder, "best", noted)
    monkeypatch.setattr("hayoo.index.format.embedded._COMMON", 10**9)
    expected, whole = hits(), len(searches)
    assert not any(searches)
    searches.clear()
    monkeypatch.setattr("hayoo.index.format.embedded._COMMON", 0.5)
    assert hits() == expected
    # Some whole searches were spared, and some early ones were not enough.
    assert 0 < whole - searches.count(False) < searches.count(True)
