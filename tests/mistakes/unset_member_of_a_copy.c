struct size { int width, height; };
static int area(struct size s) {
    return s.width * s.height; // finding: uninitialized
}
int main(void) {
    struct size s, copy;
    s.width = 3;
    copy = s;
    return area(copy) > 0;
}
