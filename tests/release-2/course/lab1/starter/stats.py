def largest(numbers: list[int]) -> int:
    raise NotImplementedError


def total(numbers: list[int]) -> int:
    raise NotImplementedError


def mean(numbers: list[int]) -> float:
    raise NotImplementedError


def is_even(number: int) -> bool:
    raise NotImplementedError


def count_letter(word: str, letter: str) -> int:
    raise NotImplementedError
