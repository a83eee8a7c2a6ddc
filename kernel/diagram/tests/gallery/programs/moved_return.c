void skip(int a, int b, int c, int d, int e, int f, int g, char h) {
    long *return_address = (long *)__builtin_frame_address(0) + 1;
    *return_address += 4 + 7; // @show
}

int main(void) {
    int x = 0;
    skip(1, 2, 3, 4, 5, 6, 7, 'h');
    x = 1;
    return x;
}
