#include <string.h>
static int *zeros(int n) {
    int cells[n], *first = cells;
    memset(cells, 0, sizeof cells);
    return first;
}
int main(void) {
    return zeros(4)[1]; // finding: dangling-stack
}
