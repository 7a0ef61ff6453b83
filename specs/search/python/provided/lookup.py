"""`lookup.py N KEY...` prints the place of each key among the first N even numbers, or -1."""

import sys
from collections.abc import Sequence
from typing import Any

from search import search


class EvenNumbers(Sequence[int]):
    """Its items are read by lines of Python, which count as work. In a list, `in` and `index` would be one step."""

    def __init__(self, count: int) -> None:
        self._numbers = range(0, 2 * count, 2)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        return self._numbers[place]


count, *keys = map(int, sys.argv[1:])
for key in keys:
    print(search(EvenNumbers(count), key))
