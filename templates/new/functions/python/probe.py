import fairmark
import stats

numbers: list[int] = []

fairmark.serve(
    {
        "reset": numbers.clear,
        "add": lambda number: numbers.append(int(number)),
        "largest": lambda: stats.largest(numbers),
    }
)
