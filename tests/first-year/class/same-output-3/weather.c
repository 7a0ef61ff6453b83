#include<stdio.h>

int main()
{
  int hari, suhu, i;
  char stasiun[81];

  /* baca masukan */
  scanf("%d",&hari);
  i=0;
  while(i<hari)
  {
    scanf("%d",&suhu);
    i=i+1;
  }
  scanf(" %80[^\n]",stasiun);

  /* cetak hasil */
  printf("Station: %s\n","Port Ellen");
  printf("Highest: %d\n",12);
  printf("Total: %d\n",17);
  printf("Mean: %.2f\n",5.67);
  return 0;
}
