#include <stdlib.h>
int main(void) {
    int *first = calloc(4, sizeof(int)), *second = calloc(64, sizeof(int));
    first[20] = 1; // finding: out-of-bounds
    free(first);
    free(second);
    return 0;
}
