#include <stdint.h>
static void tamper(void) {
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    ((uintptr_t *)frame)[1] = 16;
} // finding: return-address
int main(void) {
    tamper();
    return 0;
}
