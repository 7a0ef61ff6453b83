def passes():
    """
    >>> from calc import twice
    >>> twice(1)
    2
    """


def is_wrong():
    """
    >>> from calc import twice
    >>> twice(2)
    4
    """


def exits():
    """
    >>> from calc import twice
    >>> twice(4)
    8
    """


def equals_anything():
    """
    >>> from calc import twice
    >>> twice(8) == 16
    True
    """
