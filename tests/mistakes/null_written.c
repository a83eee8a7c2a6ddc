#include <stddef.h>
static int *find(int *items, int count, int wanted) {
    for (int i = 0; i < count; i++)
        if (items[i] == wanted)
            return &items[i];
    return NULL;
}
int main(void) {
    int items[2] = {1, 2};
    *find(items, 2, 3) = 0; // finding: bad-address
    return 0;
}
