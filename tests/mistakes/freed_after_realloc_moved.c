#include <stdlib.h>
int main(void) {
    char *small = malloc(8), *fence = malloc(8), *large = realloc(small, 4096);
    free(small); // finding: double-free
    free(large);
    free(fence);
    return 0;
}
