#include <stdio.h>

int tymheredd[100];

/* recursion, like in the lecture */
int uchaf(int n)
{
	int gweddill;
	if (n == 1) return tymheredd[0];
	gweddill = uchaf(n - 1);
	return tymheredd[n - 1] > gweddill ? tymheredd[n - 1] : gweddill;
}

int main()
{
	int dyddiau, i, cyfanswm;
	char enw[81], llythyren;

	cyfanswm = 0;
	scanf("%d", &dyddiau);
	for (i = 0; i <= dyddiau - 1; i++)
	{
		scanf("%d ", &tymheredd[i]);
		cyfanswm = cyfanswm + tymheredd[i];
	}
	for (i = 0; scanf("%c", &llythyren) == 1 && llythyren != '\n'; i++)
		enw[i] = llythyren;
	enw[i] = '\0';

	printf("Station: %s\nHighest: %d\n", enw, uchaf(dyddiau));
	printf("Total: %d\n", cyfanswm);
	printf("Mean: %.2f\n", (float)cyfanswm / dyddiau);
	return 0;
}
