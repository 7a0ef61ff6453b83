/* weather, pointer version */
#include <stdio.h>

static int store[100];

int main(void)
{
	int *p, *last;
	int n, hi = -999, tot = 0;
	char who[81];

	scanf("%d", &n);
	last = store + n - 1;
	for (p = store; p <= last; p++)
		scanf("%d", p);
	scanf(" %80[^\n]", who);

	for (p = store; p != last; p++) {
		hi = *p > hi ? *p : hi;
		tot += *p;
	}

	printf("Station: %s\n"
	       "Highest: %d\n"
	       "Total: %d\n"
	       "Mean: %.2f\n", who, hi, tot, (double)tot / n);
	return 0;
}
