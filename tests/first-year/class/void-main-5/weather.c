#include <stdio.h>
#include <limits.h>

void
main(void)
{
	char ten[81];      /* ten tram */
	int songay;        /* so ngay */
	int tong = 0;
	int caonhat = INT_MIN;
	int nhietdo, i;

	scanf("%d", &songay);
	for (i = 1; i <= songay; i++) {
		scanf("%d", &nhietdo);
		tong += nhietdo;
		if (caonhat < nhietdo)
			caonhat = nhietdo;
	}
	scanf(" %80[^\n]", ten);
	printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f\n",
	    ten, caonhat, tong, tong * 1.0 / songay);
	return;
}
