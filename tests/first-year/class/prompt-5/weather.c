#include <stdio.h>

int main() {
   int Days, Temp, High = -200, Sum = 0, Done = 0;
   int Ch, Length = 0;
   char Name[100];

   printf("Please type the days, the temperatures and the station.\n");
   scanf("%d", &Days);
   do {
      scanf("%d ", &Temp);
      Sum += Temp;
      if (Temp > High)
         High = Temp;
      Done += 1;
   } while (Done < Days);

   Ch = getchar();
   while (Ch != EOF && Ch != '\n') {
      Name[Length] = Ch;
      Length += 1;
      Ch = getchar();
   }
   Name[Length] = '\0';

   /* RESULTS */
   printf("Station: %s\n", Name);
   printf("Highest: %d\n", High);
   printf("Total: %d\n", Sum);
   printf("Mean: %.2f\n", Sum / (Days + 0.0));
   return 0;
}
