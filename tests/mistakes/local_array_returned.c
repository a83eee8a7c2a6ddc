#include <stdio.h>
static char *describe(int n) {
    char text[32], *result = text;
    sprintf(text, "n=%d", n);
    return result;
}
int main(void) {
    char *text = describe(3);
    return text[0]; // finding: dangling-stack
}
