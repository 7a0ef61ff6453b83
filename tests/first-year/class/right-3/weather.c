#include<stdio.h>
int main(){
  int d,r,h,t,u;
  int c;
  char w[90];
  scanf("%d %d",&d,&h);
  t=h;
  u=1;
  while(u<d){
    scanf("%d",&r);
    t=t+r;
    if(h<r){h=r;}
    u=u+1;
  }
  do{c=getchar();}while(c==' '||c=='\n');
  u=0;
  while(c!='\n'&&c!=EOF){
    w[u]=c;
    u=u+1;
    c=getchar();
  }
  w[u]=0;
  printf("Station: %s\nHighest: %d\nTotal: %d\nMean: %.2f\n",w,h,t,t/(d*1.0));
  return 0;
}
