"""The text and numbers of single cells."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neglectweb import formats
from neglectweb.formats.cells import guard, unguard


@given(st.text("=+-@'1a\t"))
def test_guarded_text_cannot_run_and_comes_back_the_same(text):
    assert not guard(text).startswith(tuple("=+-@\t"))
    assert unguard(guard(text)) == text


def test_a_typed_number():
    assert [formats.read_number(t) for t in (" 12,5", "−3.", "1 234,5", ",5")] == [
        12.5,
        -3,
        1234.5,
        0.5,
    ]
    for text in ("", "nan", "1e999", "1,2,3", "1_0", "12 5"):
        with pytest.raises(ValueError, match=r"empty|not a number|too large"):
            formats.read_number(text)
