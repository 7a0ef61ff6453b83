#include<stdio.h>
#include<string.h>
int main(void){
    int n,i,j,tmp,kion[100],goukei=0;
    char namae[84],out[300];
    scanf("%d",&n);
    for(i=0;i<n;i++){
        scanf("%d",&kion[i]);
        goukei+=kion[i];
    }
    scanf(" %80[^\n]",namae);
    /* sort, big first */
    for(i=0;i<n;i++){
        for(j=i+1;j<n;j++){
            if(kion[j]>kion[i]){
                tmp=kion[i];kion[i]=kion[j];kion[j]=tmp;
            }
        }
    }
    sprintf(out,"Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f",namae,kion[0],goukei,(double)goukei/n);
    fputs(out,stdout);
    return 0;
}
