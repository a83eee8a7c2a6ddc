#include <stdlib.h>

typedef struct { void **items; int count; } Vector;
struct point { int x, y; };

void fill(Vector *vector) {
    double *ratio = malloc(sizeof(double));
    *ratio = 2.5;
    vector->items[vector->count++] = ratio;
    vector->items[vector->count++] = calloc(1, sizeof(struct point));
}

int main(void) {
    Vector vector = {malloc(3 * sizeof(void *))};
    fill(&vector); // @show
    return 0;
}
