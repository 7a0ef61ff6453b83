/* weather.c - a short report for one station */
#include <stdio.h>

#define NAME_MAX_CHARS 80

int main(void)
{
    char name[NAME_MAX_CHARS + 1];
    int days, day, celsius;
    int highest = 0, total = 0;

    if (scanf("%d", &days) != 1 || days < 1) {
        return 1;
    }
    for (day = 0; day < days; day++) {
        if (scanf("%d", &celsius) != 1) {
            return 1;
        }
        /* the first day is always the record so far */
        if (day == 0 || celsius > highest) {
            highest = celsius;
        }
        total += celsius;
    }
    if (scanf(" %80[^\n]", name) != 1) {
        return 1;
    }

    printf("Station: %s\n", name);
    printf("Highest: %d\n", highest);
    printf("Total: %d\n", total);
    printf("Mean: %.2f\n", (double)total / days);
    return 0;
}
