#include <stdio.h>
static const char *title;
static void choose(void) {
    char local[] = "Chapter";
    title = local;
}
int main(void) {
    choose();
    puts(title); // finding: dangling-stack
    return 0;
}
