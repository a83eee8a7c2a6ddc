int square(int n) { return n * n; }

int sum_of_squares(int a, int b) {
    int total = square(a) + square(b);
    return total;
}

int main(void) {
    int result = sum_of_squares(3, 4); // @show
    return result - 25;
}
