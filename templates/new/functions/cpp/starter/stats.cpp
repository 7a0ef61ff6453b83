#include "stats.h"

#include <cstdlib>

long largest(const std::vector<long> &numbers) {
  std::abort();  // Your code goes here.
}

long total(const std::vector<long> &numbers) {
  std::abort();  // Your code goes here.
}

double mean(const std::vector<long> &numbers) {
  std::abort();  // Your code goes here.
}

bool is_even(long number) {
  std::abort();  // Your code goes here.
}

int count_letter(const std::string &word, char letter) {
  std::abort();  // Your code goes here.
}
