#include <stdlib.h>

struct town { char name; struct town *roads[2]; };

struct town *town(char name, struct town *first, struct town *second) {
    struct town *new = malloc(sizeof *new);
    *new = (struct town){name, {first, second}};
    return new;
}

int main(void) {
    struct town *end = town('D', NULL, NULL);
    struct town *start = town('A', town('B', NULL, end), town('C', end, NULL));
    end->roads[1] = start; // @show
    return 0;
}
