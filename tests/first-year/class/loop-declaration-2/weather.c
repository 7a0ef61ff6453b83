#include <stdio.h>
#include <string.h>
#define ROZMIAR 100

int main(void)
{
	int tab[ROZMIAR], n, razem = 0, najwyzsza;
	char stacja[ROZMIAR];

	scanf("%d", &n);
	for (int i = 0; i < n; i++)
		scanf("%d ", &tab[i]);
	fgets(stacja, ROZMIAR, stdin);
	stacja[strcspn(stacja, "\n")] = 0;

	for (int i = 0; i < n; i++)
		razem += tab[i];

	najwyzsza = tab[0];
	for (int i = 1; i < n; i++)
		if (tab[i] > najwyzsza)
			najwyzsza = tab[i];

	printf("Station: %s\nHighest: %d\n", stacja, najwyzsza);
	printf("Total: %d\nMean: %.2f\n", razem, razem / (double)n);
	return 0;
}
