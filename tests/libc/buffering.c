// Streams reach their descriptor when glibc's would, so they mix with write in the same order.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void first(void) { puts("registered first"); }
static void second(void) { puts("registered second"); }
__attribute__((constructor)) static void before(void) { puts("constructor"); }
__attribute__((destructor)) static void after(void) { puts("destructor"); }

int main(void) {
    atexit(first);
    atexit(second);
    printf("held in the buffer\n");
    write(1, "written at once\n", 16);
    for (int i = 0; i < 900; i++) {
        printf("line %d\n", i);
        if (i % 100 == 0)
            write(1, "<now>", 5);
    }
    fflush(stdout);
    static char buffer[256];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
    printf("by the line\nand a rest");
    write(1, "<now>", 5);
    setvbuf(stdout, NULL, _IONBF, 0);
    printf("unbuffered");
    write(1, "<now>\n", 6);
    fputs("to stderr\n", stderr);
    exit(3);
}
