#include <stdlib.h>
int main(void) {
    int *items = calloc(8, sizeof *items);
    items = realloc(items, 2 * sizeof *items);
    items[2] = 5; // finding: out-of-bounds
    free(items);
    return 0;
}
