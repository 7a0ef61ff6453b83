long search(long const *items, long count, long key) {
  for (long i = 0; i < count; i++)
    if (items[i] == key) return i;
  return -1;
}
