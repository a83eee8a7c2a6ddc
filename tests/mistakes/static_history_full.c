static void remember(int value) {
    static int history[4], count;
    history[count++] = value; // finding: out-of-bounds
}
int main(void) {
    for (int i = 0; i < 5; i++)
        remember(i);
    return 0;
}
