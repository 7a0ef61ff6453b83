#include <stdio.h>
#define NOM 81

int main (void)
{
	double somme, moyenne ;
	int jours, j, t, record = -273 ;
	char nom[NOM] ;

	scanf ("%d", &jours) ;
	for (j = 1 ; j <= jours ; ++j)
	{
		scanf ("%d", &t) ;
		if (record < t) record = t ;
		somme += t ;
	}
	moyenne = somme / jours ;
	scanf (" %80[^\n]", nom) ; /* le nom peut contenir des espaces */

	printf ("Station: %s\nHighest: %d\n", nom, record) ;
	printf ("Total: %.0f\nMean: %.2f\n", somme, moyenne) ;
	return 0 ;
}
