#include <stdio.h>
#include <string.h>
#define SIZE 100

int main()
{
	int t[SIZE], n, i, m, s;
	char nm[SIZE];

	printf("Enter the number of days: ");
	scanf("%d", &n);
	for (i = 0; i < n; i++)
	{
		printf("Enter temperature for day %d: ", i + 1);
		scanf("%d", &t[i]);
	}
	fgets(nm, SIZE, stdin); /* rest of the numbers line */
	printf("Enter the station name: ");
	fgets(nm, SIZE, stdin);
	nm[strcspn(nm, "\r\n")] = '\0';

	m = s = t[0];
	for (i = 1; i < n; i++)
	{
		s += t[i];
		if (m < t[i]) m = t[i];
	}
	printf("Station: %s\nHighest: %d\n", nm, m);
	printf("Total: %d\nMean: %.2f\n", s, (float)s / n);
	return 0;
}
