#include <stdlib.h>
int main(void) {
    long *total = malloc(4 * sizeof *total);
    free(total);
    total[3] = 0; // finding: use-after-free
    return 0;
}
