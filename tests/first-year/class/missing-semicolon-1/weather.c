#include <stdio.h>

int main(void)
{
    char stationname[81];
    int ndays, degrees, i;
    int maxdeg = -1000, sumdeg = 0

    scanf("%d", &ndays);
    for (i = 0; i < ndays; ++i) {
        scanf("%d", &degrees);
        if (degrees > maxdeg) maxdeg = degrees;
        sumdeg += degrees;
    }
    scanf(" %80[^\n]", stationname);

    printf("Station: %s\nHighest: %d\n", stationname, maxdeg);
    printf("Total: %d\n", sumdeg);
    printf("Mean: %.2f\n", (double)sumdeg / ndays);

    return 0;
}
