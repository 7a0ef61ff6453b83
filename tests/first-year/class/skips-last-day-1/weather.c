#include <stdio.h>
#define MAX_DAYS 100

int main(void)
{
    int temps[MAX_DAYS];
    int days, i, high, total = 0;
    char station[81];

    scanf("%d", &days);
    for (i = 0; i < days; i++)
        scanf("%d", &temps[i]);
    scanf(" %80[^\n]", station);

    high = temps[0];
    for (i = 0; i < days - 1; i++) {
        total += temps[i];
        if (temps[i] > high)
            high = temps[i];
    }

    printf("Station: %s\n", station);
    printf("Highest: %d\n", high);
    printf("Total: %d\n", total);
    printf("Mean: %.2f\n", (double)total / days);
    return 0;
}
