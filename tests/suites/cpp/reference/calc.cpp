#include "calc.h"

int twice(int n) { return n + n; }

int half(int n) { return n / 2; }
