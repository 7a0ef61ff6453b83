#include <stdio.h>
#include <string.h>
#define TAILLE 100

/* renvoie la plus grande valeur du tableau */
int plus_chaud(const int tab[], int nb)
{
	int res = 0, i;
	for (i = 0; i < nb; i++)
		if (tab[i] > res)
			res = tab[i];
	return res;
}

int main(void)
{
	int tab[TAILLE], nb, i, cumul = 0;
	char lieu[TAILLE];

	scanf("%d", &nb);
	for (i = 0; i < nb; i++) {
		scanf("%d ", &tab[i]);
		cumul += tab[i];
	}
	fgets(lieu, TAILLE, stdin);
	lieu[strcspn(lieu, "\n")] = '\0';
	printf("Station: %s\n", lieu);
	printf("Highest: %d\n", plus_chaud(tab, nb));
	printf("Total: %d\n", cumul);
	printf("Mean: %.2f\n", (double)cumul / nb);
	return 0;
}
