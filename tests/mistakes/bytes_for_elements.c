#include <stdlib.h>
int main(void) {
    int *numbers = malloc(10);
    for (int i = 0; i < 10; i++)
        numbers[i] = i; // finding: out-of-bounds
    return 0;
}
