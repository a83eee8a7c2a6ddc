#include <string.h>
int main(void) {
    char greeting[8] = "Hello";
    const char *rest = ", you";
    strcat(greeting, rest); // finding: out-of-bounds
    return 0;
}
