#include <stdlib.h>
#include <string.h>
struct flexible { int length; char text[]; };
struct old_style { int length; char text[1]; };
union bytes { unsigned value; unsigned char each[4]; };
int main(void) {
    struct flexible *f = malloc(sizeof *f + 8);
    struct old_style *o = malloc(sizeof *o + 8);
    strcpy(f->text, "seven..");
    strcpy(o->text, "seven..");
    int i = 6, same = f->text[i] == o->text[i];
    union bytes u = {0x01020304};
    free(f);
    free(o);
    return !same || u.each[3] != 1;
}
