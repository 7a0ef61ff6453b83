#include <stdio.h>
#include <string.h>

int main(){
	float today, maxTemp, sumTemp;
	int noOfDays, z;
	char stn[85];

	maxTemp = 0.0;
	sumTemp = 0.0;
	scanf("%d", &noOfDays);
	for(z = noOfDays; z >= 1; z--){
		scanf("%f ", &today);
		sumTemp = today + sumTemp;
		if(today <= maxTemp) continue;
		maxTemp = today;
	}
	fgets(stn, 85, stdin);
	printf("Station: %s", stn);
	/* fgets keeps the enter if there was one */
	if(strchr(stn, '\n') == NULL) printf("\n");
	printf("Highest: %.0f\n", maxTemp);
	printf("Total: %.0f\n", sumTemp);
	printf("Mean: %.2f\n", sumTemp/noOfDays);
	return 0;
}
