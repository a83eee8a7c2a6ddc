#include <stdlib.h>
int main(void) {
    int capacity = 4, *items = malloc(capacity * sizeof *items);
    items[0] = 1;
    for (int round = 0; round < 6; round++) {
        int *larger = malloc(2 * capacity * sizeof *larger);
        for (int i = 0; i < capacity; i++)
            larger[i] = items[i];
        free(items);
        items = larger;
        capacity *= 2;
    }
    int first = items[0];
    free(items);
    return first != 1;
}
