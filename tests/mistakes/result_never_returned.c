static int larger(int a, int b) {
    if (a > b)
        return a;
}
int main(void) {
    int best = larger(1, 2); // finding: uninitialized
    return best == 7;
}
