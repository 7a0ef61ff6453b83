from collections import Counter
from dataclasses import dataclass


@dataclass
class Point:
    x: float
    y: float


class Stack:
    def __init__(self):
        self._items = []

    def push(self, item):
        self._items.append(item)

    def pop(self):
        return self._items.pop()


def mean(xs):
    if not xs:
        raise ValueError("no numbers")
    return sum(xs) / len(xs)


def is_even(n):
    return n % 2 == 0


def count_letter(word, letter):
    return word.count(letter)


def shout(text):
    return text + "!"


def sort(xs):
    xs.sort()


def midpoint(a, b):
    return Point((a.x + b.x) / 2, (a.y + b.y) / 2)


def sum_x(points):
    return sum(point.x for point in points)


def greet(name):
    print(f"Hello, {name}")


def range_to(n):
    return list(range(n))


def first_long(words, least):
    return next((word for word in words if len(word) >= least), None)


def big(n):
    return 2 * n


def tally(words):
    return Counter(words)


def common(a, b):
    return a & b


def transpose(rows):
    return [list(column) for column in zip(*rows)]


def lengths(lists):
    return {key: len(items) for key, items in lists.items()}


def ends_of(xs):
    return xs[0], xs[-1]
