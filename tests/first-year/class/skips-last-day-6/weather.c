#include<stdio.h>
#include<string.h>
#define DLINA 120
int main(){
   int dni,massiv[100],i,itog=0,maks=-500;
   double srednee;
   char imya[DLINA];
   scanf("%d",&dni);
   i=0;
   while(i<dni) scanf("%d",&massiv[i++]);
   fgets(imya,DLINA,stdin);
   fgets(imya,DLINA,stdin);
   imya[strcspn(imya,"\n")]=0;
   /* schitaem */
   i=dni-1;
   while(i>0){
      i--;
      itog+=massiv[i];
      if(massiv[i]>maks) maks=massiv[i];
   }
   srednee=(double)itog/dni;
   printf("Station: %s\n",imya); printf("Highest: %d\n",maks);
   printf("Total: %d\n",itog); printf("Mean: %.2f\n",srednee);
   return 0;
}
