int main(void) {
    int a = -2000000000, b = 2000000000;
    return a - b < 0; // finding: signed-overflow
}
