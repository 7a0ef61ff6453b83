#include <stdio.h>

int summa(int *p, int antal)
{
    if (antal == 0) return 0;
    return *p + summa(p + 1, antal - 1);
}

int main(void)
{
    int grader[100], antal, i, varmast = 0;
    char plats[81];

    printf("Number of days (1-100): ");
    scanf("%d", &antal);
    printf("Now give me %d temperatures: ", antal);
    for (i = 0; i < antal; i++) {
        scanf("%d", &grader[i]);
        if (grader[i] > grader[varmast]) varmast = i;
    }
    printf("Which station is this? ");
    scanf(" %80[^\n]", plats);

    printf("\nStation: %s\n", plats);
    printf("Highest: %d\n", grader[varmast]);
    printf("Total: %d\n", summa(grader, antal));
    printf("Mean: %.2f\n", (float)summa(grader, antal) / antal);
    return 0;
}
