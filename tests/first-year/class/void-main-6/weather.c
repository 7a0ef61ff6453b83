#include <stdio.h>
typedef struct { int days; int top; int sum; char id[83]; } Log;

Log w;

void add(int deg, int first){
   if(first || deg > w.top){ w.top = deg; }
   w.sum = w.sum + deg;
}

void main (){
   int q, deg;
   scanf("%d", &w.days);
   for(q = 0; q < w.days; q = q + 1){
      scanf("%d\n", &deg);
      add(deg, q == 0);
   }
   fgets(w.id, 83, stdin);
   for(q = 0; w.id[q] != '\0'; q = q + 1){
      if(w.id[q] == '\n'){ w.id[q] = '\0'; }
   }
   printf("Station: %s\n", w.id);
   printf("Highest: %d\n", w.top);
   printf("Total: %d\n", w.sum);
   printf("Mean: %.2f\n", (double)w.sum / w.days);
}
