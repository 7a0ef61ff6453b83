#include <stdio.h>

struct summary {
    char name[81];
    int count;
    int max;
    int sum;
}

void print_summary(struct summary s)
{
    printf("Station: %s\n", s.name);
    printf("Highest: %d\n", s.max);
    printf("Total: %d\n", s.sum);
    printf("Mean: %.2f\n", (double) s.sum / s.count);
}

int main(void)
{
    struct summary s;
    int n, t;

    s.sum = 0;
    scanf("%d", &s.count);
    for (n = 0; n < s.count; n++) {
        scanf("%d", &t);
        if (n == 0 || s.max < t)
            s.max = t;
        s.sum += t;
    }
    scanf(" %80[^\n]", s.name);
    print_summary(s);
    return 0;
}
