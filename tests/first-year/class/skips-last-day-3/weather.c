#include <stdio.h>
#include <limits.h>

int main()
{
  int amount, current, k;
  int greatest = INT_MIN;
  int combined = 0;
  char where[81];

  scanf("%d", &amount);
  scanf("%d", &current);
  for (k = 1; k < amount; k++)
  {
    combined += current;
    if (current > greatest) greatest = current;
    scanf("%d", &current);
  }

  /* the space skips the line break */
  scanf(" %80[^\n]", where);
  printf("Station: %s\n", where);
  printf("Highest: %d\n", greatest);
  printf("Total: %d\n", combined);
  printf("Mean: %.2f\n", combined * 1.0 / amount);
  return 0;
}
