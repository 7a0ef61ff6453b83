#include <stdio.h>
#include <string.h>
/* compito: stazione meteo */
int main()
{
	int valori[100];
	int quanti, x, somma, picco;
	char citta[90];
	scanf("%d", &quanti);
	for (x=0; x<quanti; x++)
		scanf("%d ", &valori[x]);
	fgets(citta, 90, stdin);
	citta[strcspn(citta, "\n")] = '\0';
	somma = picco = valori[0];
	x = 1;
	while (x<quanti)
	{
		if (valori[x]>picco)
			picco = valori[x];
		somma += valori[x++];
	}
	printf("Station: %s\n", citta);
	printf("Highest: %d\n", picco)
	printf("Total: %d\n", somma);
	printf("Mean: %.2f\n", (float)somma/quanti);
	return 0;
}
