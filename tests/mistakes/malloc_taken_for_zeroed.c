#include <stdlib.h>
int main(void) {
    int *counts = malloc(4 * sizeof *counts);
    counts[2]++; // finding: uninitialized
    free(counts);
    return 0;
}
