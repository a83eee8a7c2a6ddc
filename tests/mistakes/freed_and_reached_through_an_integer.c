#include <stdint.h>
#include <stdlib.h>
int main(void) {
    int *block = calloc(8, sizeof *block);
    uintptr_t address = (uintptr_t)&block[6];
    free(block);
    return *(int *)address; // finding: use-after-free
}
