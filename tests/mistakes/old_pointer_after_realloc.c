#include <stdlib.h>
int main(void) {
    int *items = calloc(2, sizeof *items), *first = items, *fence = malloc(8);
    items = realloc(items, 4096);
    int value = *first; // finding: use-after-free
    free(items);
    free(fence);
    return value;
}
