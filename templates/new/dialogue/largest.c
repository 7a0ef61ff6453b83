#include <limits.h>
#include <stdio.h>

int main(void) {
  int count = 0;
  while (count < 1) {
    printf("How many? ");
    if (scanf("%d", &count) != 1) return 1;
  }

  long most = LONG_MIN;
  for (long number; count > 0; count--) {
    printf("Number: ");
    if (scanf("%ld", &number) != 1) return 1;
    if (number > most) most = number;
  }
  printf("The largest is %ld.\n", most);
  return 0;
}
