#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
  char line[1024], label[100];
  char *piece;
  int howMany, t, hi = -1000, added = 0;

  fgets(line, 1024, stdin);
  howMany = atoi(line);

  /* second line: split it at the spaces */
  fgets(line, 1024, stdin);
  for (piece = strtok(line, " \n"); piece; piece = strtok(NULL, " \n"))
    {
      t = atoi(piece);
      added += t;
      if (t > hi)
        hi = t;
    }

  fgets(label, 100, stdin);
  printf("Station: %s\n", strtok(label, "\n"));
  printf("Highest: %d\nTotal: %d\n", hi, added);
  printf("Mean: %0.2f", added / (double) howMany);
  return 0;
}
