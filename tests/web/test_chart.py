from openmem.web.chart import Chart, draw


def test_the_line_is_a_running_total_that_ends_at_the_top():
    assert draw([{11: 3, 6: 1}], today=14) == [
        Chart(4, 4, "1970-01-06", "1970-01-15", "M0 100H10.00V75.00H60.00V0.00H100")
    ]


def test_charts_share_their_days_and_an_empty_one_lies_flat():
    full, empty = draw([{1: 5}, {}], today=30)

    assert empty == full._replace(total=0, top=2, line="M0 100H100")


def test_the_scale_ends_on_a_round_number_whose_half_is_whole():
    assert [draw([{1: total}], today=9)[0].top for total in (1, 3, 14, 61, 100, 8_123)] == [2, 4, 20, 80, 100, 10_000]
