#include <stdio.h>

char nazwa[200];
int pomiary[100];

int main()
{
    int ile, i = 0, suma = 0, naj = 0, dl = 0;
    char znak = ' ';
    scanf("%d", &ile);
    while (i < ile)
    {
        scanf("%d ", &pomiary[i]);
        suma += pomiary[i];
        if (pomiary[i] > pomiary[naj]) naj = i;
        i++;
    }
    /* nazwa stacji */
    while (1)
    {
        scanf("%c", &znak);
        if (znak == '\n') break;
        nazwa[dl] = znak;
        dl++;
    }
    printf("Station: %s\n", nazwa);
    printf("Highest: %d\n", pomiary[naj]);
    printf("Total: %d\n", suma);
    printf("Mean: %.2lf\n", (double)suma / ile);
    return 0;
}
