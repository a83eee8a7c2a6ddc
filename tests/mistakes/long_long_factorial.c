int main(void) {
    long long product = 1;
    for (int i = 2; i <= 21; i++)
        product *= i; // finding: signed-overflow
    return product > 0;
}
