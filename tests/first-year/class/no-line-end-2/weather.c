#include <stdio.h>
#include <string.h>

/* haalt de enter van de naam af */
void knip(char *tekst) {
  size_t l = strlen(tekst);
  if (l > 0 && tekst[l-1] == '\n') tekst[l-1] = '\0';
}

int main(void) {
  char naam[90];
  int dagen, gelezen = 1, graden, hoogste, totaal;

  scanf("%d %d ", &dagen, &totaal);
  hoogste = totaal;
  while (gelezen < dagen) {
    scanf("%d ", &graden);
    if (graden > hoogste) hoogste = graden;
    totaal += graden;
    gelezen++;
  }
  fgets(naam, 90, stdin);
  knip(naam);
  printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f", naam, hoogste, totaal, totaal / (dagen * 1.0));
  return 0;
}
