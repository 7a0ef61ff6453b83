#include <stdio.h>
#include <string.h>

#define DELKA 96

/* vypise vysledky mereni */
void vypis(char stanice[], int nejvyssi, int soucet, int pocet) {
    printf("Station: %s\nHighest: %d\n", stanice, nejvyssi);
    printf("Total: %d\nMean: %.2f\n", soucet, (double)soucet / pocet);
}

void main(void) {
    char stanice[DELKA];
    int pocet, teplota, nejvyssi = -274, soucet = 0, den = 0;

    scanf("%d", &pocet);
    while (den++ < pocet) {
        scanf("%d ", &teplota);
        soucet += teplota;
        if (teplota > nejvyssi) nejvyssi = teplota;
    }
    fgets(stanice, DELKA, stdin);
    strtok(stanice, "\n");
    vypis(stanice, nejvyssi, soucet, pocet);
}
