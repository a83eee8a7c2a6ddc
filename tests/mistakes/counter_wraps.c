#include <limits.h>
int main(void) {
    for (int i = INT_MAX - 500; i > 0; )
        i++; // finding: signed-overflow
    return 0;
}
