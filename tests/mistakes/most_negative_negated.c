#include <limits.h>
int main(void) {
    int n = INT_MIN;
    n = -n; // finding: signed-overflow
    return n > 0;
}
