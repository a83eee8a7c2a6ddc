#include <stdlib.h>
int main(void) {
    char *a = malloc(8), *b = malloc(8);
    free(a);
    free(b);
    free(a); // @show
}
