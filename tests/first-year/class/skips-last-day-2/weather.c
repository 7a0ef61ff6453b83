#include <stdio.h>
#include <string.h>
int main() {
	int werte[101]; /* Tag 1 bis Tag 100 */
	int tage, tag;
	int summe = 0, hoechste = -273;
	char bezeichnung[100];

	scanf("%d", &tage);
	for (tag = 1; tag <= tage; tag++) {
		scanf("%d ", &werte[tag]);
	}
	fgets(bezeichnung, sizeof bezeichnung, stdin);
	strtok(bezeichnung, "\n");

	tag = 1;
	while (tag < tage) {
		if (hoechste < werte[tag]) {
			hoechste = werte[tag];
		}
		summe = summe + werte[tag];
		tag++;
	}
	printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f\n",
		bezeichnung, hoechste, summe, summe / (float)tage);
	return 0;
}
