// The only pointer to the block lies in memory that the program mapped itself.
#include <stdlib.h>
#include <sys/mman.h>

static void **table;

int main(void) {
    table = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    table[3] = malloc(8);
}
