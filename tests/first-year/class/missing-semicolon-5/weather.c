#include<stdio.h>

int veci(int a,int b){
   if(a>b) return a;
   return b
}

int main(){
   int broj,dan,stepeni,zbir=0,najvisa=-1000;
   char mesto[81];
   scanf("%d",&broj);
   for(dan=1;dan<=broj;dan++){
      scanf("%d",&stepeni);
      najvisa=veci(najvisa,stepeni);
      zbir+=stepeni;
   }
   scanf(" %80[^\n]",mesto);
   /* ispis */
   printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f\n",mesto,najvisa,zbir,1.0*zbir/broj);
   return 0;
}
