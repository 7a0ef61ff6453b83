#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define BUF 2000

int main(void) {
   char input[BUF];
   char *cursor = input;
   long span, step, warmest = -100000, overall = 0;

   span = atol(fgets(input, BUF, stdin));

   /* strtol moves the cursor past each number */
   fgets(input, BUF, stdin);
   for (step = 0; step < span; step++) {
      long deg = strtol(cursor, &cursor, 10);
      overall += deg;
      if (deg > warmest)
         warmest = deg;
   }

   fgets(input, BUF, stdin);
   if ((cursor = strchr(input, '\n')) != NULL)
      *cursor = '\0';

   printf("Station: %s\n", input);
   printf("Highest: %ld\nTotal: %ld\n", warmest, overall);
   printf("Mean: %.2f\n", overall / (double) span);
   return 0;
}
