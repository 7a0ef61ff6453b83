#include <stdio.h>

void calcular(int datos[], int fin, int *alta, int *acum){
    int j;
    *alta = datos[0];
    *acum = 0;
    for(j = 0; j < fin; j++){
        *acum += datos[j];
        if(datos[j] > *alta) *alta = datos[j];
    }
}

int main(){
    int datos[100], cantidad, alta, acum, j = 0, letra;
    char lugar[81] = {0};

    scanf("%d", &cantidad);
    do{
        scanf("%d ", &datos[j++]);
    }while(j < cantidad);
    for(j = 0; (letra = getchar()) != EOF && letra != '\n'; j++){
        lugar[j] = letra;
    }
    calcular(datos, cantidad - 1, &alta, &acum);
    printf("Station: %s\nHighest: %d\n", lugar, alta);
    printf("Total: %d\n", acum);
    printf("Mean: %.2f\n", (float)acum / cantidad);
    return 0;
}
