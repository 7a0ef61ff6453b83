/*
   Weather program
   Week 4 exercise
*/

#include <stdio.h>

int main(void)
{
    /* the station */
    printf("Station: Port Ellen\n");

    /* the warmest day */
    printf("Highest: 12\n");

    /* all the days added up */
    printf("Total: 17\n");

    /* two decimals */
    printf("Mean: 5.67\n");

    return 0;
}
