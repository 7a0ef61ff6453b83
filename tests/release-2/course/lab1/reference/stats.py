import sys


def largest(numbers: list[int]) -> int:
    most = -sys.maxsize
    for number in numbers:
        most = max(most, number)
    return most


def total(numbers: list[int]) -> int:
    return sum(numbers)


def mean(numbers: list[int]) -> float:
    return total(numbers) / len(numbers)


def is_even(number: int) -> bool:
    return number % 2 == 0


def count_letter(word: str, letter: str) -> int:
    return word.count(letter)
