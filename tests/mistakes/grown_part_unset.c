#include <stdlib.h>
int main(void) {
    int *items = calloc(2, sizeof *items);
    items = realloc(items, 4 * sizeof *items);
    int odd = items[3] % 2; // finding: uninitialized
    free(items);
    return odd;
}
