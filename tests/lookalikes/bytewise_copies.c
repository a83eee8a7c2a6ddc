#include <stddef.h>
struct entry { char tag; long value; char note[9]; int *where; };
static void copy(void *to, const void *from, size_t size) {
    unsigned char *d = to;
    const unsigned char *s = from;
    while (size--)
        *d++ = *s++;
}
static void swap(void *a, void *b, size_t size) {
    char *p = a, *q = b;
    for (size_t i = 0; i < size; i++) {
        char held = p[i];
        p[i] = q[i];
        q[i] = held;
    }
}
int main(void) {
    int x = 1, y = 2;
    struct entry a, b, c;
    a.tag = 'a';
    a.where = &x;
    b.tag = 'b';
    b.where = &y;
    for (int round = 0; round < 51; round++)
        swap(&a, &b, sizeof a);
    copy(&c, &a, sizeof a);
    return c.tag != 'b' || *c.where != 2 || *b.where != 1;
}
