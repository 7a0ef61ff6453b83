#include <stdio.h>

int main(void)
{
    char station[81];
    int n, t, max = 0, sum = 0;
    int i, ch;

    scanf("%d", &n);
    for (i = 0; i < n; i++)
    {
        scanf("%d ", &t);
        sum += t;
        if (i == 0 || t > max) max = t;
    }

    /* the name, one letter at a time */
    i = 0;
    while ((ch = getchar()) != '\n')
    {
        station[i] = ch;
        i++;
    }
    station[i] = '\0';

    printf("Station: %s\n", station);
    printf("Highest: %d\n", max);
    printf("Total: %d\n", sum);
    printf("Mean: %.2f\n", sum / (float)n);
    return 0;
}
