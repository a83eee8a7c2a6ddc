#include <stdlib.h>
struct ring { struct ring *next; };
int main(void) {
    struct ring *r = malloc(sizeof *r); // finding: leak
    r->next = r;
    r = NULL;
    return 0;
}
