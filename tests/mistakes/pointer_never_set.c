int main(void) {
    int *p;
    *p = 4; // finding: uninitialized
    return 0;
}
