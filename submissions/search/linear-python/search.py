def search(items, key):
    return items.index(key) if key in items else -1
