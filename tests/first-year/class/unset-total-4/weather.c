#include <stdio.h>
#include <limits.h>

/*
 * Wetterstation
 * Liest die Messwerte ein und gibt die Auswertung aus.
 */
int main(void) {
    long gesamt;
    int anzahl = 0;
    int maximum = INT_MIN;
    int rest, wert;
    char ort[81] = "";

    scanf("%d", &anzahl);
    rest = anzahl;
    do {
        scanf("%d", &wert);
        maximum = wert > maximum ? wert : maximum;
        gesamt += wert;
    } while (--rest > 0);
    scanf(" %80[^\n]", ort);

    printf("Station: %s\n", ort);
    printf("Highest: %d\n", maximum);
    printf("Total: %ld\n", gesamt);
    printf("Mean: %.2f\n", (double) gesamt / (double) anzahl);
    return 0;
}
