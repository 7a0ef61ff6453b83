#include "stats.h"

#include <stdlib.h>

long largest(const long numbers[], int count) {
  abort(); /* Your code goes here. */
}

long total(const long numbers[], int count) {
  abort(); /* Your code goes here. */
}

double mean(const long numbers[], int count) {
  abort(); /* Your code goes here. */
}

bool is_even(long number) {
  abort(); /* Your code goes here. */
}

int count_letter(const char *word, char letter) {
  abort(); /* Your code goes here. */
}
