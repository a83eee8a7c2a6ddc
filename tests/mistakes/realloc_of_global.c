#include <stdlib.h>
static int initial[4];
int main(void) {
    int *items = initial;
    items = realloc(items, 64); // finding: invalid-free
    return 0;
}
