"""Performs each request on the student's Bag, and says what came back."""

import json

import fairmark
from bag import Bag

bag = Bag()


def reset() -> None:
    global bag
    bag = Bag()


def make(text: str) -> Bag:
    result = Bag()
    for item in json.loads(text):
        result.add(item)
    return result


fairmark.serve(
    {
        "reset": reset,
        "add": lambda item: bag.add(int(item)),
        "remove": lambda item: bag.remove(int(item)),
        "count": lambda item: bag.count(int(item)),
        "len": lambda: len(bag),
        "smallest": lambda: bag.smallest(),
        "equals": lambda text: bag == make(text),
        "less": lambda text: bag < make(text),
        "greater": lambda text: make(text) < bag,
        **fairmark.order(make),
    },
    raises=(KeyError, ValueError),
)
