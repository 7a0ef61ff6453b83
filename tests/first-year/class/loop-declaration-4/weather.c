#include<stdio.h>
int main()
{
    int din,taap,kul=0,adhik=-999,c,bache;
    char naam[81]="";
    scanf("%d",&din);
    bache=din;
    while(bache--)
    {
        scanf("%d ",&taap);
        kul=kul+taap;
        if(taap>adhik)
        adhik=taap;
    }
    for(int i=0;i<80;i++)
    {
        c=getchar();
        if(c=='\n'||c==EOF)
        break;
        naam[i]=c;
    }
    printf("Station: %s\n",naam);
    printf("Highest: %d\n",adhik);
    printf("Total: %d\n",kul);
    printf("Mean: %.2f\n",(float)kul/din);
    return 0;
}
