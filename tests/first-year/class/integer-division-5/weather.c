#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int *data;
    int length, idx, warm_idx = 0, sum_all = 0, average;
    char st_name[81];

    if (scanf("%d", &length) != 1) return 1;
    data = malloc(length * sizeof(int));
    if (data == NULL) return 1;

    for (idx = 0; idx < length; idx++) scanf("%d", &data[idx]);
    scanf(" %80[^\n]", st_name);

    for (idx = 0; idx < length; idx++) {
        sum_all += data[idx];
        if (data[idx] > data[warm_idx]) warm_idx = idx;
    }
    average = sum_all / length;

    printf("Station: %s\n", st_name);
    printf("Highest: %d\n", data[warm_idx]);
    printf("Total: %d\n", sum_all);
    printf("Mean: %.2f\n", (float) average);
    free(data);
    return 0;
}
