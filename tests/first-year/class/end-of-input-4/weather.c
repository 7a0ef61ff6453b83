/* Lab 3 - weather summary */
#include <stdio.h>
#include <stdlib.h>

#define COLDEST (-500)

int main(void) {
	int day_count, left, reading;
	int warmest = COLDEST, all_days = 0;
	int letter;

	scanf("%d", &day_count);
	for (left = day_count; left > 0; left--) {
		scanf("%d ", &reading);
		all_days += reading;
		if (reading >= warmest) {
			warmest = reading;
		}
	}

	/* No array needed, the name is copied straight to the screen */
	printf("Station: ");
	for (letter = getchar(); letter != '\n'; letter = getchar()) {
		putchar(letter);
	}
	printf("\nHighest: %d\n", warmest);
	printf("Total: %d\n", all_days);
	printf("Mean: %.2f\n", (double) all_days / day_count);
	return EXIT_SUCCESS;
}
