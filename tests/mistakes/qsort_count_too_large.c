#include <stdlib.h>
static int by_value(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b; // finding: out-of-bounds
}
int main(void) {
    int *items = calloc(3, sizeof *items);
    qsort(items, 4, sizeof *items, by_value);
    return 0;
}
