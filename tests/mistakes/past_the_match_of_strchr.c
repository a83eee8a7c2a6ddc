#include <string.h>
int main(void) {
    char line[] = "key=";
    char *equals = strchr(line, '=');
    return equals[2]; // finding: out-of-bounds
}
