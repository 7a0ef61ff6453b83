#include <stdio.h>
#include <string.h>

void showReport(char *stationName, int hottest, int runningTotal, int numDays) {
   float average = (float)runningTotal / numDays;
   printf("Station: %s\n", stationName);
   printf("Highest: %d\n", hottest);
   printf("Total: %d\n", runningTotal);
   printf("Mean: %.2f\n", average);
}

int main() {
   int readings[100];
   int numDays, day, hottest, runningTotal;
   char stationName[128];
   char *newline;

   scanf("%d", &numDays);
   for (day = 0; day < numDays; day++) {
      scanf("%d\n", &readings[day]);
   }
   fgets(stationName, sizeof(stationName), stdin);
   newline = strchr(stationName, '\n');
   if (newline != NULL) *newline = '\0';

   /* work out the statistics */
   hottest = readings[0];
   for (day = 0; day < numDays; day++) {
      runningTotal = runningTotal + readings[day];
      if (readings[day] > hottest) hottest = readings[day];
   }
   showReport(stationName, hottest, runningTotal, numDays);
   return 0;
}
