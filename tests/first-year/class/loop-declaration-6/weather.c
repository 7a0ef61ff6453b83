#include <stdio.h>
#include <limits.h>

char heading[100];
int samples, sample, upper = INT_MIN, grand;

int main(int argc, char **argv)
{
   scanf("%d", &samples);
   for (int togo = samples; togo > 0; togo--)
   {
      scanf("%d ", &sample);
      grand = grand + sample;
      if (sample > upper) { upper = sample; }
   }

   fgets(heading, 100, stdin);
   for (int pos = 0; heading[pos]; pos++)
   {
      /* chop the newline */
      if (heading[pos] == '\n') { heading[pos] = 0; }
   }

   printf("%s: %s\n", "Station", heading);
   printf("%s: %d\n", "Highest", upper);
   printf("%s: %d\n", "Total", grand);
   printf("%s: %.2f\n", "Mean", grand / (samples * 1.0));
   return 0;
}
