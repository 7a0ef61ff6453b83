#include <stdio.h>
#include <limits.h>
#define NAME_LEN 80

double mean_of(int total, int count)
{
	return (double)total / count;
}

int main(void)
{
	char site[NAME_LEN + 1] = {0};
	int count, seen = 0, now, peak = INT_MIN, total = 0;
	int pos, c;

	scanf("%d", &count);
	do {
		scanf("%d ", &now);
		total += now;
		if (peak < now)
			peak = now;
	} while (++seen < count);

	for (pos = 0; pos < NAME_LEN; pos++) {
		c = getchar();
		if (c == EOF || c == '\n')
			break;
		site[pos] = c;
	}

	printf("Station: %s\n", site);
	printf("Highest: %d\n", peak);
	printf("Total: %d\n", total);
	printf("Mean: %.2f", mean_of(total, count));
	return 0;
}
