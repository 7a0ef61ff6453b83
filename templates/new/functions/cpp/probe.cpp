#include "fairmark.h"
#include "stats.h"

int main() {
  std::vector<long> numbers;
  while (fm_next()) {
    if (fm_is("reset")) numbers.clear();
    else if (fm_is("add")) numbers.push_back(fm_number(1));
    else if (fm_is("largest")) fm_say_number(largest(numbers));
    else fm_refuse("unknown operation");
  }
}
