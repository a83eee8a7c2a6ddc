#include <stdio.h>
#include <stdlib.h>

struct parcel {
    char tag;
    const char *label;
    struct { short width, height; } size;
    union { int grams; char code[3]; } weight;
    unsigned fragile : 1, zone : 4;
};

const char *motto = "hello";
int calls;

int weigh(struct parcel *parcel, char unit, int a, int b, int c, int d, int last) {
    char note[5] = "note";
    int total = parcel->weight.grams + last;
    calls++;
    return total + note[0] + unit + a + b + c + d;
}

int main(void) {
    struct parcel *parcel = calloc(1, sizeof *parcel);
    puts(motto);
    return weigh(parcel, 'g', 1, 2, 3, 4, 5) == 0;
}
