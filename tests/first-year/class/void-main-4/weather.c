#include <stdio.h>

int findMax(int list[], int len);
int findSum(int list[], int len);

void main() {
    int list[100], len, x = 0;
    char location[81];
    scanf("%d", &len);
    do {
        scanf("%d", &list[x]);
        x++;
    } while (x < len);
    scanf(" %80[^\n]", location);
    printf("Station: %s\n", location);
    printf("Highest: %d\n", findMax(list, len));
    printf("Total: %d\n", findSum(list, len));
    printf("Mean: %.2f\n", findSum(list, len) / (float) len);
}

int findMax(int list[], int len) {
    int m = list[0];
    while (len--)
        if (list[len] > m) m = list[len];
    return m;
}

int findSum(int list[], int len) {
    int s = 0;
    while (len--)
        s += list[len];
    return s;
}
