#include <stddef.h>
static int *slot(int *earlier) {
    int mine = 1, *where = &mine;
    if (earlier)
        *earlier = 2; // finding: dangling-stack
    return where;
}
int main(void) {
    slot(slot(NULL));
    return 0;
}
