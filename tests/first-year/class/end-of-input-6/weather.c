#include <stdio.h>

static int larger(int x, int y) { return x > y ? x : y; }

static void getName(char *dest, int room)
{
    int c;
    while ((c = fgetc(stdin)) != '\n')
        if (room > 1) {
            *dest++ = (char)c;
            room--;
        }
    *dest = '\0';
}

int main(void)
{
    char title[81];
    int size, k, value, top = -9999, acc = 0;

    fscanf(stdin, "%d", &size);
    for (k = 0; k != size; ++k) {
        fscanf(stdin, "%d\n", &value);
        top = larger(top, value);
        acc += value;
    }
    getName(title, sizeof title);
    printf("Station: %s\n" "Highest: %d\n" "Total: %d\n" "Mean: %.2f\n",
           title, top, acc, acc / (double)size);
    return 0;
}
