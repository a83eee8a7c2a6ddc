static int sign(int n) {
    int result;
    if (n > 0) result = 1;
    if (n < 0) result = -1;
    return result; // finding: uninitialized
}
int main(void) { return sign(4) + sign(0) > 5; }
