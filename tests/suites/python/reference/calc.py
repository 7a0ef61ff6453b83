def twice(n: int) -> int:
    """
    >>> twice(21)
    42
    """
    return n + n


def stairs(height: int) -> str:
    return "".join("#" * width + "\n" for width in range(1, height + 1))
