static int gcd(int a, int b) {
    int rest = a % b; // finding: divide-by-zero
    return gcd(b, rest);
}
int main(void) { return gcd(12, 8); }
