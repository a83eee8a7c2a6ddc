#include <stdint.h>
#include <stdlib.h>
struct arena { size_t used; _Alignas(16) char bytes[256]; };
struct pair { int *left; long right; };
static void *take(struct arena *a, size_t size) {
    uintptr_t start = ((uintptr_t)(a->bytes + a->used) + 15) & ~(uintptr_t)15;
    a->used = start - (uintptr_t)a->bytes + size;
    return (void *)start;
}
int main(void) {
    static struct arena a;
    struct pair *p = take(&a, sizeof *p);
    p->left = take(&a, 3 * sizeof(int));
    p->left[2] = 4;
    char *pool = malloc(64), *next = pool;
    long *first = (long *)next, *second = (long *)(next += 16);
    *first = *second = 1;
    free(pool);
    return p->left[2] != 4;
}
