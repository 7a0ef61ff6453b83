#include <stdio.h>

struct vejr
{
    int varmest;
    int ialt;
    int dage;
};

int main( void )
{
    struct vejr v = { 0, 0, 0 };
    int maaling[ 100 ];
    int nr;
    char navn[ 81 ];

    scanf( "%d", &v.dage );
    for ( nr = 0; nr < v.dage; nr++ )
        scanf( "%d", &maaling[ nr ] );
    scanf( " %80[^\n]", navn );

    for ( nr = 0; nr < v.dage; nr++ )
        v.ialt += maaling[ nr ];
    for ( nr = 0; nr < v.dage; nr++ )
        if ( maaling[ nr ] >= v.varmest )
            v.varmest = maaling[ nr ];

    printf( "Station: %s\n", navn );
    printf( "Highest: %d\n", v.varmest );
    printf( "Total: %d\n", v.ialt );
    printf( "Mean: %.2f\n", ( double ) v.ialt / v.dage );
    return 0;
}
