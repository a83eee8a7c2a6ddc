struct box { long width, height, depth; };

struct box cube(long side) {
    struct box made = {side, side, side};
    return made;
}

int main(void) {
    struct box box = cube(2);
    return box.depth - 2;
}
