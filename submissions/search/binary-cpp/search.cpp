#include <algorithm>
#include <vector>

long search(std::vector<long> const &items, long key) {
  auto found = std::lower_bound(items.begin(), items.end(), key);
  return found == items.end() || *found != key ? -1 : found - items.begin();
}
