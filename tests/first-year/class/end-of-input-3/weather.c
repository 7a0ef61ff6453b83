#include<stdio.h>
int main(){
int a,b,c,d,e;
char s[100],ch;
int p=0;
scanf("%d",&a);
scanf("%d",&b);
c=b;d=b;
for(e=1;e<a;e++){
scanf("%d",&b);
d=d+b;
if(b>c)c=b;
}
scanf(" ");
do{
ch=getchar();
s[p]=ch;
p++;
}while(ch!='\n');
s[p-1]=0;
printf("Station: %s\n",s);
printf("Highest: %d\n",c);
printf("Total: %d\n",d);
printf("Mean: %.2f\n",d*1.0/a);
return 0;
}
