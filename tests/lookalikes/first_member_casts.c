#include <stddef.h>
struct shape { int kind; };
struct circle { struct shape base; int radius; };
struct named { char name[8]; int id; };
struct tagged { int id; char name[8]; int extra; };
static int radius(struct shape *s) { return ((struct circle *)s)->radius; }
static int id_of(void *name) { struct named *n = name; return n->id; }
static int extra(char *name) {
    return ((struct tagged *)(name - offsetof(struct tagged, name)))->extra;
}
int main(void) {
    struct circle c = {{1}, 5};
    struct named n = {"n", 6};
    struct tagged t = {1, "t", 7};
    return radius(&c.base) + id_of(n.name) + extra(t.name) != 18;
}
