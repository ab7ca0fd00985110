from collections import Counter

import numpy as np
import pytest
from scipy import stats

from gops_solver.support.statistics import average, batched_average, jsonable, share, sums_of

SAMPLE = [3, -7, 3, 12, 0, 5, 41]


def test_a_mean_has_students_interval():
    found = average(sums_of(Counter(SAMPLE).items()), unit=2)
    halves = np.array(SAMPLE) / 2
    assert (found.mean, found.stderr) == pytest.approx((halves.mean(), stats.sem(halves)))
    assert (found.low, found.high) == pytest.approx(stats.ttest_1samp(halves, 0).confidence_interval())


@pytest.mark.parametrize("hits", [0, 3, 20])
def test_a_share_has_wilsons_interval(hits):
    found = share(hits, 20)
    assert (found.low, found.high) == pytest.approx(stats.binomtest(hits, 20).proportion_ci(method="wilson"))


def test_repeats_within_a_batch_do_not_narrow_the_interval():
    repeated = batched_average([sums_of([(value, 10)]) for value in SAMPLE])
    assert vars(repeated) == pytest.approx(vars(average(sums_of(Counter(SAMPLE).items()))))


def test_one_sample_claims_no_interval():
    assert jsonable(average(sums_of([(4, 1)]))) == {"mean": 4, "stderr": None, "low": None, "high": None}
