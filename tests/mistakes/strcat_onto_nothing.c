#include <string.h>
int main(void) {
    char path[32];
    strcat(path, "home"); // finding: uninitialized
    return 0;
}
