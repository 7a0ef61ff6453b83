import pytest
from calc import twice


def test_passes(one):
    assert twice(one) == 2


def test_is_wrong():
    assert twice(2) == 4, "two and two"


def test_raises():
    assert twice(3) == 6


def test_exits():
    assert twice(4) == 8


def test_crashes():
    assert twice(5) == 10


def test_hangs():
    assert twice(6) == 12


def test_skips():
    assert twice(7) == 14


def test_equals_anything():
    assert {"a": twice(8)} == {"a": 16}


def test_ends_pytest():
    assert twice(11) == 22


def test_is_expected_to_fail():
    assert twice(12) == 24


@pytest.mark.parametrize("n", [20, 2], ids=["x::y", "a, b [c]"])
def test_named(n):
    assert twice(n) == 2 * n
