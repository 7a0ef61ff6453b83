/* `lookup N KEY...` prints the place of each key among the first N even numbers, or -1. */
#include <stdio.h>
#include <stdlib.h>

long search(long const *items, long count, long key);

int main(int argc, char **argv) {
  long count = argc > 1 ? atol(argv[1]) : 0;
  long *items = malloc((size_t)count * sizeof *items);
  for (long i = 0; i < count; i++) items[i] = 2 * i;

  for (int i = 2; i < argc; i++) printf("%ld\n", search(items, count, atol(argv[i])));
  free(items);
  return 0;
}
