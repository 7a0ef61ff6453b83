#include <stdio.h>
#define VERY_COLD -300

int main() {
  int wanted, have = 0, one, most = VERY_COLD, everything = 0;
  int key;

  scanf("%d", &wanted);
  do {
    scanf("%d ", &one);
    everything = everything + one;
    if (one > most) {
      most = one;
    }
    have++;
  } while (have < wanted)

  /* echo the name */
  printf("Station: ");
  while ((key = getchar()) != '\n' && key != EOF) {
    printf("%c", key);
  }
  printf("\nHighest: %d\nTotal: %d\n", most, everything);
  printf("Mean: %.2f\n", everything / (double)wanted);
  return 0;
}
