#include <stdio.h>

int main(void)
{
    int days;
    int reading;
    int total = 0;
    int hottest = -1000;
    int d;
    double mean;
    char station[81];

    /* input */
    scanf("%d", &days);
    for (d = 1; d <= days; d++)
    {
        scanf("%d", &reading);
        if (reading > hottest)
        {
            hottest = reading;
        }
        total = total + reading;
    }
    scanf(" %80[^\n]", station);

    /* output */
    mean = total / days;
    printf("Station: %s\n", station);
    printf("Highest: %d\n", hottest);
    printf("Total: %d\n", total);
    printf("Mean: %.2f\n", mean);
    return 0;
}
