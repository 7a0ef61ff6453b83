#include <stdio.h>

int next_number(const char *text)
{
    int answer = 0;
    printf("%s", text);
    fflush(stdout);
    scanf("%d", &answer);
    return answer;
}

int main(void)
{
    char town[81];
    int period = next_number("Days> ");
    int record = next_number("Temp> ");
    int tally = record;
    int k;

    for (k = 2; k <= period; k++) {
        int today = next_number("Temp> ");
        tally += today;
        record = (today > record) ? today : record;
    }
    printf("Name> ");
    scanf(" %80[^\n]", town);

    printf("Station: %s\nHighest: %d\nTotal: %d\n", town, record, tally);
    printf("Mean: %.2f\n", tally / (double)period);
    return 0;
}
