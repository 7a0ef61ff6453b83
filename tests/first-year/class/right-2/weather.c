#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int compara(const void *a, const void *b){
	return *(const int *)b - *(const int *)a;
}

int main(){
	int leituras[100], qtd, i, acumulado = 0;
	char posto[100];

	scanf("%d", &qtd);
	for(i = 0; i < qtd; i++){
		scanf("%d ", &leituras[i]);
		acumulado += leituras[i];
	}
	fgets(posto, 100, stdin);
	posto[strcspn(posto, "\n")] = '\0';
	qsort(leituras, qtd, sizeof(int), compara); /* do maior para o menor */

	printf("Station: %s\nHighest: %d\n", posto, leituras[0]);
	printf("Total: %d\nMean: %.2f\n", acumulado, (double)acumulado / qtd);
	return 0;
}
