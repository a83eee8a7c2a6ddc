#include <stdlib.h>

typedef struct { void **items; int count; } Vector;
struct point { int x, y; };

void *take(Vector *vector, size_t size) { return vector->items[vector->count++] = malloc(size); }

void fill(Vector *vector) {
    void *ratios = take(vector, 16);
    ((float *)ratios)[0] = 2.5f;
    struct point *point = take(vector, 8);
    point->x = 3;
    vector->items[vector->count++] = calloc(1, sizeof(short));
}

int main(void) {
    Vector vector = {malloc(4 * sizeof(void *))};
    fill(&vector); // @show
    return 0;
}
