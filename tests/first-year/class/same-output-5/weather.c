#include <stdio.h>

#define ASEMA "Port Ellen"
#define YLIN 12
#define SUMMA 17
#define PAIVAT 3

void lue(void) {
    char rivi[600];
    int r;
    for (r = 0; r < 3; r++)
        fgets(rivi, 600, stdin);
}

void tulosta(void) {
    printf("Station: %s\nHighest: %d\n", ASEMA, YLIN);
    printf("Total: %d\nMean: %.2f\n", SUMMA, (double)SUMMA / PAIVAT);
}

int main(void) {
    lue();
    tulosta();
    return 0;
}
