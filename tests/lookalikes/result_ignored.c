static count;
static tick() { count++; }
static int maybe(int n) { if (n) return n; }
int main(void) {
    for (int i = 0; i < 40; i++)
        tick();
    maybe(0);
    (void)maybe(0);
    return maybe(count) != 40;
}
