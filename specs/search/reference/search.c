long search(long const *items, long count, long key) {
  long low = 0, high = count;
  while (low < high) {
    long middle = low + (high - low) / 2;
    if (items[middle] == key) return middle;
    if (items[middle] < key) low = middle + 1;
    else high = middle;
  }
  return -1;
}
