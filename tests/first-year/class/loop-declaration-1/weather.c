#include <stdio.h>

int main() {
    int dayCount;
    int maxValue = -10000;
    int sumValue = 0;
    char nameOfStation[81];

    scanf("%d", &dayCount);
    for (int i = 0; i < dayCount; i++) {
        int value;
        scanf("%d", &value);
        sumValue += value;
        if (value > maxValue) {
            maxValue = value;
        }
    }
    scanf(" %80[^\n]", nameOfStation);

    printf("Station: %s\n", nameOfStation);
    printf("Highest: %d\n", maxValue);
    printf("Total: %d\n", sumValue);
    printf("Mean: %.2f\n", (double) sumValue / dayCount);
    return 0;
}
