import pytest

from negolog import NegologError
from negolog.experiments import estimate, estimates
from negolog.experiments.estimates import holm, student_quantile, t_test


@pytest.mark.parametrize(
    ("freedom", "tabled"),
    [(1, 12.706), (2, 4.303), (3, 3.182), (30, 2.042), (1000, 1.962), (1001, 1.962), (10**6, 1.96)],
)
def test_quantiles_match_the_t_table(freedom, tabled):
    assert student_quantile(freedom) == pytest.approx(tabled, abs=5e-4)


def test_numbers_get_students_interval():
    found = estimate(1e9 + x for x in [2, 4, 4, 4, 5, 5, 7, 9])  # Squares sum to 32 about 5.
    margin = 2.3646 * (32 / 7 / 8) ** 0.5
    assert (found.low - 1e9, found.high - 1e9) == pytest.approx((5 - margin, 5 + margin), abs=1e-4)


def test_a_rate_of_one_is_still_uncertain():
    found = estimate([True] * 10)
    assert (found.low, found.high) == pytest.approx((10 / (10 + 1.96**2), 1), abs=1e-4)


def test_one_number_gives_no_interval():
    assert (estimate([3]).low, str(estimate([3]))) == (None, "3.000")


@pytest.mark.parametrize("values", [[], ["1"], [float("nan")]])
def test_values_without_a_mean_are_refused(values):
    with pytest.raises(NegologError):
        estimate(values)


def test_groups_leave_out_failed_rows_and_a_mistyped_column_is_an_error():
    rows = [{"a": 1, "b": 2, "gain": 4}, {"a": 1, "b": 2, "gain": 6}, {"a": 1, "b": 2}]
    found = estimates(rows, "gain", by=("a", "b"))[1, 2]
    assert (found.mean, found.count) == (5, 2)
    with pytest.raises(NegologError, match="Did you mean `gain`"):
        estimates(rows, "gian", by="a")


def test_the_t_test_of_students_sleep_data():
    # The gains of the second drug over the first, for which t = 4.06 with 9 degrees of freedom.
    gains = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]
    assert t_test(gains) == pytest.approx(0.002833, abs=1e-6)
    assert (t_test([0, 0, 0]), t_test([2, 2, 2]), t_test([1])) == (1, pytest.approx(0), None)


def test_holms_correction_never_falls_and_stops_at_one():
    assert holm([0.6, 0.01, 0.011, 0.7]) == pytest.approx([1, 0.04, 0.04, 1])
