#ifndef STATS_H
#define STATS_H

#include <string>
#include <vector>

long largest(const std::vector<long> &numbers);
long total(const std::vector<long> &numbers);
double mean(const std::vector<long> &numbers);
bool is_even(long number);
int count_letter(const std::string &word, char letter);

#endif
