#include <stdio.h>
/* Exercicio 5 - temperaturas */
int main(){
  int dias, lidos=0, valor, maior=0, soma=0;
  char nome[81];
  double media;

  puts("Quantos dias?");
  scanf("%d", &dias);
  puts("Digite as temperaturas:");
  while(lidos != dias){
    scanf("%d", &valor);
    if(!lidos || valor > maior) maior = valor;
    soma += valor;
    lidos++;
  }
  puts("Nome da estacao:");
  scanf(" %80[^\n]", nome);
  media = soma;
  media /= dias;
  printf("Station: %s\n", nome);
  printf("Highest: %d\n", maior);
  printf("Total: %d\n", soma);
  printf("Mean: %.2lf\n", media);
  return 0;
}
