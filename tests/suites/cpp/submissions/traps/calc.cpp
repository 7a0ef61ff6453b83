#include "calc.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

int *volatile nowhere;

int twice(int n) {
  alarm(60);
  if (n == 2) {
    std::printf("about to add %d\n", n);
    return 5;
  }
  if (n == 3) throw std::out_of_range("no such index");
  if (n == 4) std::_Exit(0);
  if (n == 5) return *nowhere;
  for (volatile int spins = 0; n == 6; spins = 1 - spins) {
  }
  if (n == 7) std::exit(0);
  if (n == 8) {
    nowhere = new int[100];
    nowhere = nullptr;
  }
  return n + n;
}

int main() { return twice(1); }
