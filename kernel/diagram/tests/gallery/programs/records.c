enum colour { RED, GREEN, BLUE };
struct point { short x, y; };
struct shape { char tag; double area; struct point corner; enum colour colour; };
union word { unsigned whole; float real; unsigned char bytes[4]; };
struct flags { unsigned ready : 1, mode : 3; int delta : 5; };

int twice(int n) { return 2 * n; }

int main(void) {
    struct shape shape = {'r', 2.5, {3, 4}, BLUE};
    union word word = {.real = 1.0f};
    struct flags flags = {1, 5, -2};
    short *y = &shape.corner.y;
    int (*operation)(int) = twice;
    flags.mode = 2; // @show
    return operation(*y) - 8;
}
