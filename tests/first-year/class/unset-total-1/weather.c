#include <stdio.h>

int main(void)
{
    int days, i, temp, highest = -1000;
    int total;
    char name[82];

    scanf("%d", &days);
    for (i = 0; i < days; i++) {
        scanf("%d", &temp);
        total += temp;
        if (temp > highest)
            highest = temp;
    }
    scanf(" %80[^\n]", name);

    printf("Station: %s\n", name);
    printf("Highest: %d\n", highest);
    printf("Total: %d\n", total);
    printf("Mean: %.2f\n", (double)total / days);
    return 0;
}
