#include "fairmark.h"
#include "stats.h"

enum { ROOM = 100 };

int main(void) {
  long numbers[ROOM];
  int count = 0;
  while (fm_next()) {
    if (fm_is("reset")) count = 0;
    else if (fm_is("add") && count < ROOM) numbers[count++] = fm_number(1);
    else if (fm_is("largest")) fm_say_number(largest(numbers, count));
    else fm_refuse("unknown operation");
  }
  return 0;
}
