#include <stdlib.h>
struct record { long id; char name[16]; };
int main(void) {
    struct record *r = calloc(1, sizeof *r);
    char *name = r->name;
    free(name); // finding: invalid-free
    return 0;
}
