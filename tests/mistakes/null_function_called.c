#include <stddef.h>
int main(void) {
    void (*handler)(void) = NULL;
    handler(); // finding: bad-address
    return 0;
}
