#include "check.h"
/* Moving bytes that were never set is no mistake. */
struct record { char tag; long value; short rest[3]; };
struct small { char tag; int value; };

static struct small through(struct small it) { return it; }
static struct record again(struct record it) { return it; }

int main(void) {
    struct record a, b, c;
    struct small s;
    a.tag = s.tag = 1;
    b = again(a);
    for (unsigned i = 0; i < sizeof b; i++) ((char *)&c)[i] = ((unsigned char *)&b)[i];
    int from[4], to[4];
    double reals[2], copies[2];
    from[0] = reals[0] = 2;
    for (int i = 0; i < 4; i++) to[i] = from[i], copies[i / 2] = reals[i / 2];
    CHECK(c.tag == 1 && through(s).tag == 1 && to[0] == 2 && copies[0] == 2);
    return failures;
}
