#include "stats.h"

#include <limits.h>

long largest(const long numbers[], int count) {
  long most = LONG_MIN;
  for (int i = 0; i != count; i++) {
    if (numbers[i] > most) most = numbers[i];
  }
  return most;
}

long total(const long numbers[], int count) {
  return count == 0 ? 0 : numbers[0] + total(numbers + 1, count - 1);
}

double mean(const long numbers[], int count) {
  return (double)total(numbers, count) / count;
}

bool is_even(long number) {
  return number % 2 == 0;
}

int count_letter(const char *word, char letter) {
  int count = 0;
  for (; *word; word++) count += *word == letter;
  return count;
}
