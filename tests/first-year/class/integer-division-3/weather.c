#include <stdio.h>

int main() {
  int n, v, mx, sm = 0, got = 0, c, k = 0;
  char buf[128];

  scanf("%d", &n);
  mx = -32768;
  while (got < n && scanf("%d ", &v) == 1) {
    sm += v;
    mx = v > mx ? v : mx;
    got++;
  }
  for (;;) {
    c = getchar();
    if (c == '\n' || c == EOF) break;
    buf[k++] = c;
  }
  buf[k] = 0;

  printf("Station: %s\n", buf);
  printf("Highest: %d\n", mx);
  printf("Total: %d\n", sm);
  printf("Mean: %.2f\n", (double)(sm / n));
  return 0;
}
