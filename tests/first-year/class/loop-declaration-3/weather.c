#include <stdio.h>

/* adds up the first n numbers */
int add_up(int nums[], int n) {
  int result = 0;
  for (int k = 0; k < n; ++k) result += nums[k];
  return result;
}

/* picks the biggest */
int pick_top(int nums[], int n) {
  int result = nums[0];
  for (int k = 1; k < n; ++k)
    if (result < nums[k]) result = nums[k];
  return result;
}

int main(void) {
  int nums[100], n, filled = 0;
  char post[81];
  scanf("%d", &n);
  while (filled < n) scanf("%d", &nums[filled++]);
  scanf(" %80[^\n]", post);
  printf("Station: %s\n", post);
  printf("Highest: %d\n", pick_top(nums, n));
  printf("Total: %d\n", add_up(nums, n));
  printf("Mean: %.2f\n", (float)add_up(nums, n) / n);
  return 0;
}
