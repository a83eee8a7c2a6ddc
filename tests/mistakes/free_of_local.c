#include <stdlib.h>
int main(void) {
    int numbers[4] = {0}, *p = numbers;
    free(p); // finding: invalid-free
    return 0;
}
