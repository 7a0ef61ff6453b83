#include<stdio.h>
int main()
{
  int n,x,big,sum,count=0;
  int c,len=0;
  char place[81];
  scanf("%d",&n);
  while(count<n)
  {
    scanf("%d",&x);
    if(count==0||x>big)
    {
      big=x;
    }
    sum=sum+x;
    count++;
  }
  /* go to the next line */
  while((c=getchar())!='\n'&&c!=EOF);
  while((c=getchar())!='\n'&&c!=EOF)
  {
    place[len++]=c;
  }
  place[len]='\0';
  printf("Station: %s\n",place);
  printf("Highest: %d\n",big);
  printf("Total: %d\n",sum);
  printf("Mean: %.2f\n",1.0*sum/n);
  return 0;
}
