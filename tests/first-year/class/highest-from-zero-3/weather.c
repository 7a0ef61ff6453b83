#include<stdio.h>
#define MAX(a,b) ((a)>(b)?(a):(b))
int n,zuida,zonghe;
char mingzi[105];
int main()
{
    int i,wendu;
    scanf("%d",&n);
    for(i=1;i<=n;i++)
    {
        scanf("%d",&wendu);
        zuida=MAX(zuida,wendu);
        zonghe+=wendu;
    }
    scanf(" %[^\n]",mingzi);
    printf("Station: %s\n",mingzi);
    printf("Highest: %d\n",zuida);
    printf("Total: %d\n",zonghe);
    printf("Mean: %.2lf\n",1.0*zonghe/n);
    return 0;
}
