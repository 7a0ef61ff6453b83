#include <stdio.h>

/* soma namba moja */
int soma(void)
   {
   int namba;
   scanf("%d", &namba);
   return namba;
   }

int main(void)
   {
   char kituo[81];
   int siku = soma(), i = 0, juu = -400;
   long jumla = 0;
   do
      {
      int joto = soma();
      jumla += joto;
      if (joto > juu) juu = joto;
      }
   while (++i < siku);
   scanf(" %80[^\n]", kituo);
   printf("Station: %s\n", kituo);
   printf("Highest: %d\nTotal: %ld\n", juu, jumla);
   printf("Mean: %.2f\n", jumla / siku * 1.0);
   return 0;
   }
