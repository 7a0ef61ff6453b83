#include "stats.h"

#include <algorithm>
#include <climits>
#include <numeric>

long largest(const std::vector<long> &numbers) {
  long most = LONG_MIN;
  for (long number : numbers) most = std::max(most, number);
  return most;
}

long total(const std::vector<long> &numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), 0L);
}

double mean(const std::vector<long> &numbers) {
  return static_cast<double>(total(numbers)) / numbers.size();
}

bool is_even(long number) {
  return number % 2 == 0;
}

int count_letter(const std::string &word, char letter) {
  return std::count(word.begin(), word.end(), letter);
}
