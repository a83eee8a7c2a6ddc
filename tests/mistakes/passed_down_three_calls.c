static void set(long *slot) { *slot = 1; } // finding: out-of-bounds
static void set_last(long *items, int count) { set(items + count); }
static void prepare(long *items) { set_last(items, 2); }
int main(void) {
    long left[2] = {0}, right[2] = {0};
    prepare(right);
    return left[0];
}
