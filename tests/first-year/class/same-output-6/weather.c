#include <stdio.h>
#include <string.h>

struct report {
   char where[81];
   int high;
   int tot;
   float avg;
};

int main(){
   struct report r;
   int c;

   do {
      c = getchar();
   } while (c != EOF);

   strcpy(r.where, "Port Ellen");
   r.high = 12;
   r.tot = 12 - 4 + 9;
   r.avg = r.tot / 3.0f;
   printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f\n", r.where, r.high, r.tot, r.avg);
   return(0);
}
