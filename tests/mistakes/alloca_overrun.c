#include <alloca.h>
int main(void) {
    char *room = alloca(5);
    room[5] = 0; // finding: out-of-bounds
    return 0;
}
