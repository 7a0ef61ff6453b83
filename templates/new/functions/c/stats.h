#ifndef STATS_H
#define STATS_H

#include <stdbool.h>

long largest(const long numbers[], int count);
long total(const long numbers[], int count);
double mean(const long numbers[], int count);
bool is_even(long number);
int count_letter(const char *word, char letter);

#endif
