#include <stdio.h>

int main(void) {
    int numberOfDays;
    int temperature;
    int highestSoFar = -999;
    int totalSoFar = 0;
    int counter;
    char stationName[81];

    printf("How many days? ");
    scanf("%d", &numberOfDays);

    for (counter = 0; counter < numberOfDays; counter++) {
        scanf("%d", &temperature);
        totalSoFar = totalSoFar + temperature;
        if (temperature > highestSoFar) {
            highestSoFar = temperature;
        }
    }
    scanf(" %80[^\n]", stationName);

    printf("Station: %s\n", stationName);
    printf("Highest: %d\n", highestSoFar);
    printf("Total: %d\n", totalSoFar);
    printf("Mean: %.2f\n", (double) totalSoFar / numberOfDays);
    return 0;
}
