#include <stdlib.h>
struct packet { char body[8]; int length; };
static void pad(char *text, int count) {
    while (count--)
        *text++ = '.'; // finding: out-of-bounds
}
int main(void) {
    struct packet *p = calloc(1, sizeof *p);
    pad(p->body, 10);
    free(p);
    return 0;
}
