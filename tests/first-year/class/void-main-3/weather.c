/*********************************
 *  weather.c                    *
 *  Summary of a station's days  *
 *********************************/
#include <stdio.h>

void main(int argc, char *argv[])
{
  int iDays, iTemp, iMax, iSum, iLoop;
  int iChar;

  scanf("%d%d", &iDays, &iMax);
  iSum = iMax;
  for (iLoop = iDays - 1; iLoop; iLoop--)
  {
    scanf("%d", &iTemp);
    if (iTemp > iMax) iMax = iTemp;
    iSum += iTemp;
  }
  scanf(" ");

  fputs("Station: ", stdout);
  while ((iChar = getchar()) != EOF && iChar != '\n')
    putchar(iChar);
  putchar('\n');
  printf("Highest: %d\n", iMax);
  printf("Total: %d\n", iSum);
  printf("Mean: %.2f\n", (double)iSum / iDays);
}
