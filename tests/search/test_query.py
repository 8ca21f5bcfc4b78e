from hypothesis import given
from hypothesis import strategies as some

from openmem.search.query import Match, Term, best_holders, share_of


@given(some.lists(some.tuples(some.integers(1, 9), some.sets(some.integers(1, 30))), max_size=7))
def test_every_holder_comes_once_and_those_that_hold_more_come_first(words):
    matches = [Match(Term("", ""), weight, rows) for weight, rows in words]
    found = list(best_holders(matches))
    assert sorted(found) == sorted(set().union(*(rows for _, rows in words)))
    shares = [share_of(row, matches) for row in found]
    assert shares == sorted(shares, reverse=True)
