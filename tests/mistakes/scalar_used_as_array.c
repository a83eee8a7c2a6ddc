static void two_results(int *out) {
    out[0] = 1;
    out[1] = 2; // finding: out-of-bounds
}
int main(void) {
    int other = 0, result;
    two_results(&result);
    return other;
}
