#include <algorithm>
#include <vector>

long search(std::vector<long> const &items, long key) {
  auto found = std::find(items.begin(), items.end(), key);
  return found == items.end() ? -1 : found - items.begin();
}
