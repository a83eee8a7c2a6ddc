#include <stdlib.h>

struct link { struct link *prev, *next; const char *name; };

struct link *insert(struct link *after, const char *name) {
    struct link *new = malloc(sizeof *new);
    *new = (struct link){after ? after : new, after ? after->next : new, name};
    new->prev->next = new->next->prev = new;
    return new;
}

int main(void) {
    struct link *ring = insert(NULL, "ada");
    insert(insert(ring, "bob"), "cy"); // @show
    return 0;
}
