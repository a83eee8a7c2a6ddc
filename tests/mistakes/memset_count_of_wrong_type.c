#include <stdlib.h>
#include <string.h>
int main(void) {
    int *counts = malloc(4 * sizeof(int));
    size_t size = 4 * sizeof(double);
    memset(counts, 0, size); // finding: out-of-bounds
    return 0;
}
