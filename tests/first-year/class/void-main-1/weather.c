#include<stdio.h>
void main()
{
	int n,i,a[100],large,sum=0;
	float mean;
	char sname[81];
	scanf("%d",&n);
	for(i=0;i<n;i++)
	scanf("%d",&a[i]);
	scanf(" %[^\n]",sname);
	large=a[0];
	for(i=0;i<n;i++)
	{
	if(a[i]>large)
	large=a[i];
	sum=sum+a[i];
	}
	mean=(float)sum/n;
	printf("Station: %s\n",sname);
	printf("Highest: %d\n",large);
	printf("Total: %d\n",sum);
	printf("Mean: %.2f\n",mean);
}
