// `lookup N KEY...` prints the place of each key among the first N even numbers, or -1.
#include <cstdio>
#include <cstdlib>
#include <vector>

long search(std::vector<long> const &items, long key);

int main(int argc, char **argv) {
  long count = argc > 1 ? std::atol(argv[1]) : 0;
  std::vector<long> items;
  for (long i = 0; i < count; i++) items.push_back(2 * i);

  for (int i = 2; i < argc; i++) std::printf("%ld\n", search(items, std::atol(argv[i])));
}
