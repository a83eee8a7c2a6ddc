#include <stddef.h>
int main(void) {
    int *previous = NULL, sum = 0;
    for (int i = 0; i < 3; i++) {
        int current = i;
        if (previous)
            sum += *previous; // finding: dangling-stack
        previous = &current;
    }
    return sum;
}
