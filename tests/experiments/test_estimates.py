import pytest

from negolog import NegologError
from negolog.experiments import estimate, estimates
from negolog.experiments.estimates import student_quantile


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
