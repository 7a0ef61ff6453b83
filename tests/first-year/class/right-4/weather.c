#include <stdio.h>
#include <limits.h>

typedef struct {
    int suurim;
    long kokku;
} Tulemus;

Tulemus loe_paevad(int mitu)
{
    Tulemus t = { INT_MIN, 0 };
    int kraad;
    do
    {
        scanf("%d", &kraad);
        t.kokku += kraad;
        if (kraad > t.suurim) t.suurim = kraad;
    } while (--mitu);
    return t;
}

int main(void)
{
    int paevi;
    char jaam[81];
    Tulemus t;

    scanf("%d", &paevi);
    t = loe_paevad(paevi);
    scanf(" %80[^\n]", jaam);
    printf("Station: %s\n", jaam);
    printf("Highest: %d\n", t.suurim);
    printf("Total: %ld\n", t.kokku);
    printf("Mean: %.2f\n", (double)t.kokku / paevi);
    return 0;
}
