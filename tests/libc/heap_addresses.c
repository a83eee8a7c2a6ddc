// A seeded mix of allocations must give glibc's addresses, counted from the first block.
#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef SEED
#define SEED 1
#endif
#ifndef ROUNDS
#define ROUNDS 4000
#endif

static void *blocks[150];

static size_t some_size(int round) {
    static const int limits[] = {24, 130, 600, 1200, 5000, 40000, 300000};
    return rand() % limits[rand() % (1 + round / 200 % 7)];
}

int main(void) {
#ifdef IN_PLACE_OF_TCACHE
    // glibc takes room for the tcache's table even when it is told to cache nothing.
    static void *table;
    table = malloc(64 * (2 + sizeof table));
#endif
    char *first = malloc(1);
    srand(SEED);
    for (int round = 0; round < ROUNDS; round++) {
        void **slot = &blocks[rand() % 150];
        int choice = rand() % 40;
        size_t size = some_size(round);
        if (*slot && choice < 8) {
            *slot = realloc(*slot, size);
        } else if (*slot) {
            free(*slot);
            *slot = NULL;
        } else if (choice == 0) {
            *slot = memalign(32 << rand() % 5, size);
        } else {
            *slot = choice < 6 ? calloc(size, 1) : malloc(size);
        }
        if (*slot >= (void *)first && *slot < sbrk(0))
            printf("%tx %zu\n", (char *)*slot - first, malloc_usable_size(*slot));
        else if (*slot)
            printf("mapped %zu\n", malloc_usable_size(*slot));
        if (round % 700 == 699)
            for (int i = 0; i < 150; i++) {
                free(blocks[i]);
                blocks[i] = NULL;
            }
    }
    FILE *file = fopen("/dev/null", "w");
    fputc('x', file);
    free(blocks[0]);
    blocks[0] = malloc(3000);
    printf("%tx %tx\n", (char *)file - first, (char *)blocks[0] - first);
    printf("%d %d\n", malloc(SIZE_MAX - 9) == NULL, calloc(SIZE_MAX / 2, 3) == NULL);
    free(first);
    return 0;
}
