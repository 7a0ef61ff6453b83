/* Assignment 1
   highest, total and mean of some temperatures */
#include <stdio.h>
#include <string.h>

int main (void)
{
    int T[100], N, J;
    int H = 0; /* position of the warmest day */
    long S = 0;
    char Place[96];

    scanf ("%d", &N);
    for (J = 0; J < N; J++)
        scanf ("%d\n", &T[J]);
    fgets (Place, 96, stdin);

    for (J = 0; J < N J++)
    {
        S = S + T[J];
        if (T[J] > T[H]) H = J;
    }

    printf ("Station: %s\n", strtok (Place, "\n"));
    printf ("Highest: %d\n", T[H]);
    printf ("Total: %ld\n", S);
    printf ("Mean: %.2f\n", S / (double) N);
    return (0);
}
