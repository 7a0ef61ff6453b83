#include <stdio.h>
#define DAYS 3

int main() {
	int temps[DAYS] = {12, -4, 9};
	char name[] = "Port Ellen";
	int best = temps[0];
	int sum = 0;
	int d;

	for (d = 0; d < DAYS; d++) {
		sum += temps[d];
		if (temps[d] > best) {
			best = temps[d];
		}
	}

	printf("Station: %s\n", name);
	printf("Highest: %d\n", best);
	printf("Total: %d\n", sum);
	printf("Mean: %.2f\n", (float) sum / DAYS);
	return 0;
}
