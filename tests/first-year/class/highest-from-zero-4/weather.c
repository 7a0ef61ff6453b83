/* Reads a station's temperatures and reports on them. */
#include <stdio.h>

void update(int t, int *best, int *sum) {
  *sum += t;
  if (*best < t) *best = t;
}

int main(void) {
  int best, sum, todo, all, t, c;
  char text[81], *p = text;

  best = sum = 0;
  scanf("%d", &all);
  todo = all;
  do {
    scanf("%d ", &t);
    update(t, &best, &sum);
    todo--;
  } while (todo);

  while ((c = getc(stdin)) != EOF && c != '\n') *p++ = c;
  *p = '\0';

  printf("Station: %s\nHighest: %d\nTotal: %d\n", text, best, sum);
  printf("Mean: %.2f\n", sum / (double) all);
  return 0;
}
