/* Practica 2: el tiempo */
#include <stdio.h>
#include <string.h>
#define MAXDIAS 100

int sumar(int v[], int n){
	int suma, k;
	for(k=0;k<n;k++) suma = suma + v[k];
	return suma;
}

int mayor(int v[], int n){
	int m=v[0], k;
	for(k=1;k<n;k++) if(v[k]>m) m=v[k];
	return m;
}

int main(){
	int grados[MAXDIAS], dias, k, s;
	char estacion[100];
	scanf("%d",&dias);
	for(k=0;k<dias;k++) scanf("%d ",&grados[k]);
	fgets(estacion,100,stdin);
	estacion[strcspn(estacion,"\n")]=0;
	s=sumar(grados,dias);
	printf("Station: %s\nHighest: %d\n",estacion,mayor(grados,dias));
	printf("Total: %d\nMean: %.2f\n",s,s/(double)dias);
	return 0;
}
