#include <stdio.h>
#define LUNG 80

/* legge una riga, al massimo LUNG caratteri */
void leggi_riga(char s[]) {
  int k = 0;
  int c = getchar();
  while (c != '\n') {
    if (k < LUNG)
      s[k++] = c;
    c = getchar();
  }
  s[k] = 0;
}

int main() {
  int giorni, g, temp[100], totale = 0, massimo;
  char nome[LUNG + 1];
  scanf("%d", &giorni);
  for (g = 0; g < giorni; g++)
    scanf("%d ", temp + g);
  leggi_riga(nome);
  massimo = temp[0];
  for (g = 0; g < giorni; g++) {
    totale += temp[g];
    if (temp[g] > massimo)
      massimo = temp[g];
  }
  printf("Station: %s\nHighest: %d\nTotal: %d\n", nome, massimo, totale);
  printf("Mean: %.2f\n", (double)totale / giorni);
  return 0;
}
