#include <stdio.h>

int biggestOfThree(int first, int second, int third)
{
    if (first >= second && first >= third)
        return first;
    else if (second >= third)
        return second;
    else
        return third;
}

int main()
{
    int monday = 12;
    int tuesday = -4;
    int wednesday = 9;
    int together = monday + tuesday + wednesday;

    puts("Station: Port Ellen");
    printf("Highest: %i\n", biggestOfThree(monday, tuesday, wednesday));
    printf("Total: %i\n", together);
    printf("Mean: %.2f\n", together / 3.0);
    return 0;
}
