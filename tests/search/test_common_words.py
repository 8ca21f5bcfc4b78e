from openmem.scope import Filter
from openmem.search.query import ROWS_A_WORD
from openmem.search.recall import recall


def test_an_old_turn_is_found_although_its_common_words_are_not_read_that_far(finder, talk):
    talk("The invoice for the zeppelin is late")
    talk(*(f"Show invoice {number}" for number in range(ROWS_A_WORD + 10)))
    assert "zeppelin is late" in recall(finder, "invoice zeppelin", Filter(), 120)
