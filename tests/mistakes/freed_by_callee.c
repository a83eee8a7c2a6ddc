#include <stdlib.h>
struct account { int id, balance; };
static void close_account(struct account *a) { free(a); }
int main(void) {
    struct account *a = calloc(1, sizeof *a);
    close_account(a);
    return a->balance; // finding: use-after-free
}
