"""The contract that every store of a crawl keeps."""

import math
import time
from contextlib import ExitStack
from itertools import count

import pytest

from hayoo.common.errors import SourceError
from hayoo.sources.crawl.frontier import MOST_ATTEMPTS, Frontier, Stored, Task
from hayoo.sources.crawl.hosts import Hosts, Outcome, Turn, UnavailableError
from hayoo.sources.crawl.postgres import open_postgres
from hayoo.sources.crawl.sqlite import open_sqlite
from hayoo.sources.fetched import Bodies

SITE = "http://docs.test"
A, B, C = (f"{SITE}/{name}" for name in "abc")
# A lease that has run out as soon as it is given.
LAPSED = 0


@pytest.fixture
def connect(frontier_url, tmp_path):
    """Give a new connection and its bodies. With PostgreSQL, no two have a folder in common."""
    numbers = count()
    with ExitStack() as stack:

        def another(start=SITE):
            if frontier_url:
                bodies = Bodies(tmp_path / str(next(numbers)))
                return stack.enter_context(open_postgres(frontier_url, start, bodies)), bodies
            bodies = Bodies(tmp_path)
            return stack.enter_context(open_sqlite(tmp_path / "crawl.sqlite", bodies)), bodies

        yield another


@pytest.fixture
def member(connect):
    def join(lease=60, max_pages=1000, rules="rules", **options):
        database, bodies = connect()
        frontier = Frontier(database, lease, max_pages)
        frontier.bodies = bodies
        frontier.join(rules, **options)
        return frontier

    return join


def urls(claims):
    return [claim.task.url for claim in claims]


def known(frontier):
    return {task.url: stored for task, stored in frontier.pages()}


def complete(frontier, pages):
    frontier.add(Task(url, 0) for url in pages)
    for claim in frontier.claim(100):
        frontier.finish(claim, Stored(frontier.bodies.write(pages[claim.task.url])), [])
    frontier.claim(1)
    frontier.end_round(frontier.round)
    assert frontier.round.ended
    frontier.drop_unused_bodies()


def test_a_url_is_leased_to_one_member_and_levels_go_in_order(member):
    one, two = member(), member()
    one.add([Task(B, 0), Task(A, 0), Task(A, 0), Task(C, 1)])
    (first,), (second,) = one.claim(1), two.claim(5)
    assert urls([first, second]) == [A, B]
    one.finish(first, Stored(), [Task(B, 1)])
    assert not one.claim(5)
    assert not one.is_drained()
    two.finish(second, Stored(), [Task(A, 1)])
    assert urls(one.claim(5)) == [C]


def test_a_lapsed_claim_returns_and_its_late_result_is_dropped(member):
    slow, quick = member(LAPSED), member()
    slow.add([Task(A, 0)])
    (late,), (timely,) = slow.claim(1), quick.claim(1)
    assert not slow.finish(late, Stored(etag="late"), [Task(B, 1)])
    assert quick.finish(timely, Stored(etag="timely"), [])
    assert not quick.finish(timely, Stored(etag="again"), [Task(C, 1)])
    assert known(slow) == {A: Stored(etag="timely")}


def test_a_renewed_lease_holds(member):
    holder, other = member(1), member()
    holder.add([Task(A, 0)])
    holder.claim(1)
    time.sleep(1.05)
    holder.renew()
    assert not other.claim(1)


def test_attempts_are_capped_and_the_earlier_copy_stays(member):
    complete(member(), {A: b"page"})
    dying = member(LAPSED)
    dying.add([Task(A, 0)])
    assert sum(len(dying.claim(1)) for _ in range(20)) == MOST_ATTEMPTS
    assert "earlier copy is kept" in known(dying)[A].problem
    assert dying.has_body(known(dying)[A].digest)
    assert dying.is_drained()


def test_a_claim_that_is_handed_back_costs_no_attempt_and_no_room(member):
    frontier = member(max_pages=1)
    frontier.add([Task(A, 0), Task(B, 0)])
    for _ in range(MOST_ATTEMPTS + 1):
        assert urls(frontier.claim(5)) == [A]
        frontier.release()


def test_a_page_and_its_links_are_stored_together_or_not_at_all(member):
    def failing():
        yield Task(B, 1)
        raise KeyboardInterrupt

    frontier = member()
    frontier.add([Task(A, 0)])
    with pytest.raises(KeyboardInterrupt):
        frontier.finish(frontier.claim(1)[0], Stored(etag="new"), failing())
    assert known(frontier) == {A: Stored()}


def test_limits_count_across_members(member):
    one, two = member(max_pages=102), member(max_pages=102)
    one.add([*(Task(f"{A}?{n}", 0) for n in range(150)), *(Task(f"{B}{n}", 0) for n in range(5))])
    claims = [claim for _ in range(10) for each in (one, two) for claim in each.claim(30)]
    assert [url for url in urls(claims) if "?" not in url] == [f"{B}0", f"{B}1"]
    assert len(claims) == 102


def test_a_round_ends_only_when_nothing_is_open(member):
    one, two = member(), member()
    before = two.round
    one.add([Task(A, 0)])
    two.end_round(before)
    (claim,) = one.claim(1)
    two.claim(1)
    two.end_round(two.round)
    one.finish(claim, Stored(), [])
    two.end_round(before)
    assert not two.round.ended
    two.end_round(two.round)
    one.add([Task(B, 0)])
    assert one.round.ended
    assert list(known(one)) == [A]


def test_who_joins_which_round(member):
    first, latecomer = member(), member()
    assert latecomer.round.number == first.round.number
    complete(first, {A: b"page"})
    assert member(max_age=3600).round.ended
    second_look = member(max_age=math.inf, with_documents=True).round
    assert (second_look.number, second_look.ended) == (first.round.number, 0)
    assert second_look.is_widened
    complete(first, {})
    assert member().round.number == first.round.number + 1
    assert not latecomer.claim(1)
    assert latecomer.round.ended
    member(rules="others")
    with pytest.raises(SourceError, match="other rules"):
        first.claim(1)


def test_bodies_reach_every_member_and_go_with_their_pages(member):
    first = member()
    complete(first, {A: b"stays\0\xff", B: b"goes"})
    stays, goes = (stored.digest for stored in known(first).values())
    complete(member(), {A: b"stays\0\xff"})
    reader = member()
    assert list(known(reader)) == [A]
    assert reader.has_body(stays)
    assert reader.bodies.read(stays) == b"stays\0\xff"
    assert not reader.has_body(goes)


def test_text_stays_text(member):
    frontier, odd = member(), "'); DROP TABLE pages; -- %s ? \\ é"
    frontier.add([Task(A + odd, 0)])
    frontier.finish(frontier.claim(1)[0], Stored(etag=odd, may_index=True), [])
    assert known(frontier) == {A + odd: Stored(etag=odd, may_index=True)}


def test_a_newer_format_is_refused(connect, frontier_url):
    connect()[0].query("UPDATE format SET version = 2" if frontier_url else "PRAGMA user_version=2")
    with pytest.raises(SourceError, match="newer hayoo"):
        connect()


@pytest.fixture
def hosts(connect):
    return lambda lease=60, delay=0, slots=2: Hosts(connect()[0], lease, delay, slots)


def test_slots_are_shared_and_those_of_the_dead_return(hosts):
    one, two, dead = hosts(), hosts(), hosts(LAPSED)
    dead.take_turn(SITE)
    turn, _ = one.take_turn(SITE), one.take_turn(SITE)
    assert two.take_turn(SITE) == math.inf
    assert isinstance(two.take_turn("http://other.test"), Turn)
    one.end_turn(turn, Outcome(is_answered=True))
    assert isinstance(two.take_turn(SITE), Turn)


def test_delays_and_pauses_are_shared(hosts):
    one, two = hosts(), hosts()
    hosts(delay=100).take_turn(A)
    one.end_turn(one.take_turn(B), Outcome(pause=100))
    one.take_turn(C)
    one.learn_robots(C, "Crawl-delay: 100\0", 100)
    assert [50 < two.take_turn(site) <= 100.001 for site in (A, B, C)] == [True] * 3
    assert two.robots(C) == "Crawl-delay: 100"


def test_an_overloaded_host_gets_one_request_at_a_time(hosts):
    one, two = hosts(), hosts()
    one.end_turn(one.take_turn(SITE), Outcome(is_overloaded=True))
    one.take_turn(SITE)
    assert two.take_turn(SITE) == math.inf


def test_a_failing_host_is_left_alone_by_all_until_the_next_crawl(hosts, member):
    one, two = hosts(), hosts()
    for each in (one, two) * 4:
        each.end_turn(each.take_turn(SITE), Outcome(failure="HTTP 500"))
    with pytest.raises(UnavailableError, match="keeps failing"):
        one.take_turn(SITE)
    member()
    assert isinstance(one.take_turn(SITE), Turn)
