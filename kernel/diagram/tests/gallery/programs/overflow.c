// Built with a canary.
#include <string.h>

void greet(const char *who) {
    char name[8];
    strcpy(name, who); // @show
}

int main(void) {
    greet("far too long a");
    return 0;
}
