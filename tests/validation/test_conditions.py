import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from dq.validation import conditions

AWKWARD = st.text("ab é(.`'\"\\#@&", min_size=1, max_size=8)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(name=AWKWARD, value=AWKWARD)
def test_any_column_can_be_compared_with_any_text(name, value):
    where = conditions.parse(f"`{name.replace('`', '``')}` == {value!r}")
    assert [*where.columns.values()] == [name]
    frame = pd.DataFrame({key: [value, value + "x"] for key in where.columns})
    assert where.holds(frame).to_list() == [True, False]
