#include <stdio.h>
int main()
{
    int num, arr[100], i, max, sum = 0;
    float avg;
    char str[81];
    scanf("%d", &num);
    for(i=0; i<num; i++)
    {
        scanf("%d", &arr[i]);
        sum = sum + arr[i];
    }
    scanf(" %[^\n]", str);
    max = arr[0];
    for(i=1; i<num; i++)
    {
        if(arr[i] > max)
            max = arr[i];
    }
    avg = (float)sum/num;
    printf("Station: %s", str);
    printf("\nHighest: %d", max);
    printf("\nTotal: %d", sum);
    printf("\nMean: %.2f", avg);
    return 0;
}
