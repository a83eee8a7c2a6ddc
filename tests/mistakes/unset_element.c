int main(void) {
    int fibonacci[6];
    fibonacci[1] = 1;
    for (int i = 2; i < 6; i++)
        fibonacci[i] = fibonacci[i - 1] + fibonacci[i - 2]; // finding: uninitialized
    return 0;
}
