import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalrates.numerics.elementary import exp, log, log1p

closely = {"rel": 8e-16, "abs": 0}


@settings(max_examples=500)
@given(
    st.floats(1e-300, 1e300) | st.floats(0.5, 2),
    st.floats(-0.999999, 1e6) | st.floats(-1e-8, 1e-8),
    st.floats(-700, 700),
)
def test_they_match_the_c_library(positive, above_minus_one, power):
    assert log(positive) == pytest.approx(math.log(positive), **closely)
    assert log1p(above_minus_one) == pytest.approx(math.log1p(above_minus_one), **closely)
    assert exp(power) == pytest.approx(math.exp(power), **closely)


def test_what_has_no_value_stays_visible():
    assert all(math.isnan(log(x)) for x in (0.0, -1.0, math.inf, math.nan))
    assert exp(-math.inf) == exp(-800.0) == 0 and math.isnan(exp(math.nan))
