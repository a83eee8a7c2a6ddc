int main(void) {
    int cells[4000000];
    cells[0] = 1; // finding: stack-overflow
    return cells[0];
}
