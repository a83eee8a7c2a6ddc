#include <stdlib.h>
int main(void) {
    int *old = calloc(1, sizeof *old);
    free(old);
    for (int i = 0; i < 10000; i++)
        free(malloc(sizeof(int)));
    return *old; // finding: use-after-free
}
