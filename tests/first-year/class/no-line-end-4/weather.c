/* hava durumu odevi */
#include <stdio.h>

int gun, toplam, enYuksek = -300;
char istasyon[81];

void oku() {
    int sayac, derece;
    scanf("%d", &gun);
    for (sayac = 1; sayac <= gun; sayac++) {
        scanf("%d", &derece);
        toplam = toplam + derece;
        if (derece > enYuksek) { enYuksek = derece; }
    }
    scanf(" %80[^\n]", istasyon);
}

void yaz() {
    printf("Station: %s\n", istasyon);
    printf("Highest: %d\n", enYuksek);
    printf("Total: %d\n", toplam);
    printf("Mean: ");
    printf("%.2f", (float)toplam / (float)gun);
}

int main() {
    oku();
    yaz();
    return 0;
}
