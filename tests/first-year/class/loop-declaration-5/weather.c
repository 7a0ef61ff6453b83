/* oving 3 */
#include <stdio.h>
#include <stdlib.h>

int les_tall(void) {
	int tall;
	if (scanf("%d", &tall) != 1) exit(EXIT_FAILURE);
	return tall;
}

int main(void) {
	const int dager = les_tall();
	int topp = les_tall();
	int totalt = topp;
	char stasjon[81];

	for (int dag = 2; dag <= dager; dag++) {
		const int ny = les_tall();
		topp = (ny > topp) ? ny : topp;
		totalt += ny;
	}
	scanf(" %80[^\n]", stasjon);
	printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f\n",
	       stasjon, topp, totalt, (double)totalt / dager);
	return EXIT_SUCCESS;
}
