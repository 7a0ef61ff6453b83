/* Tema 2 - statia meteo */
#include <stdio.h>
#define MEDIA(s, n) ((s) / (n))

int main()
{
    int zile, ramase, grad, maxim, suma;
    float rezultat;
    char statie[81];
    scanf("%d",&zile);
    scanf("%d",&grad);
    suma=maxim=grad;
    ramase=zile-1;
    while(ramase>0)
    {
        scanf("%d",&grad);
        if(grad>maxim)
            maxim=grad;
        suma=suma+grad;
        ramase--;
    }
    scanf(" %80[^\n]",statie);
    rezultat=MEDIA(suma,zile);
    printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f\n",statie,maxim,suma,rezultat);
    return 0;
}
