def search(items, key):
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if items[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low if low < len(items) and items[low] == key else -1
