#include <stdio.h>
#include <string.h>
#define N 100

float atlag(int osszeg, int db){
	return osszeg/db;
}

int main(){
	int fok[N], db, i, osszeg=0, legnagyobb;
	char allomas[N];
	scanf("%d", &db);
	for(i=0; i<db; ++i){
		scanf("%d ", &fok[i]);
		osszeg+=fok[i];
	}
	fgets(allomas, N, stdin);
	if(allomas[strlen(allomas)-1]=='\n') allomas[strlen(allomas)-1]=0;
	legnagyobb=fok[db-1];
	for(i=db-2; i>=0; --i)
		if(fok[i]>legnagyobb) legnagyobb=fok[i];
	printf("Station: %s\nHighest: %d\nTotal: %d\n", allomas, legnagyobb, osszeg);
	printf("Mean: %.2f\n", atlag(osszeg, db));
	return 0;
}
