#include <stdlib.h>

struct player { int seat; struct player *next; };

int main(void) {
    struct player *first = malloc(sizeof *first), *last = first;
    first->seat = 1;
    for (int seat = 2; seat <= 6; seat++) {
        last = last->next = malloc(sizeof *last);
        last->seat = seat;
    }
    last->next = first; // @show
    return 0;
}
