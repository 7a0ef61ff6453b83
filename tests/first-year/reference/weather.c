#include <stdio.h>

int main(void) {
  char name[81] = "";
  int days = 0, day, reading = 0, highest = 0, total = 0;

  if (scanf("%d", &days) != 1) return 1;
  for (day = 0; day < days && scanf("%d", &reading) == 1; day++) {
    if (day == 0 || reading > highest) highest = reading;
    total += reading;
  }
  if (scanf(" %80[^\n]", name) != 1) return 1;

  printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f\n", name, highest, total, (double)total / days);
  return 0;
}
