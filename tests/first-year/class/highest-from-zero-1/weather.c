#include <stdio.h>

int main() {
    int n = 0;
    int temp = 0;
    int highest = 0;
    int total = 0;
    int i = 0;
    char name[100] = "";

    scanf("%d", &n);
    while (i < n) {
        scanf("%d", &temp);
        if (temp > highest) {
            highest = temp;
        }
        total += temp;
        i++;
    }
    scanf(" %99[^\n]", name);

    printf("Station: %s\nHighest: %d\n", name, highest);
    printf("Total: %d\nMean: %.2f\n", total, (float)total / n);
    return 0;
}
