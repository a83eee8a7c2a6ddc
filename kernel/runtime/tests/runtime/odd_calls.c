// Does something senseless, chosen by the seed in argv[1]. FUNCTIONS lists every function of libc.
static long (*functions[])() = {FUNCTIONS};

static long odd_value(void) {
    static char text[300] = "%5$s %-08.3f %*d %[^a] %n 0x1p-99999 %Lg %ls -ab %", zeros[300];
    long values[] = {0, 1, 2, -1, 7, 64, 5000, -4096, 1L << 30, 1UL << (8 * sizeof(long) - 1),
                     -1UL >> 1, (long)text, (long)(text + rand() % 50), (long)zeros, (long)"r+",
                     (long)stdin, (long)stdout, (long)odd_value, (long)calloc(1, 40), (long)&values[9]};
    return values[rand() % (sizeof values / sizeof *values)];
}

static void call_with_odd_arguments(int function) {
    for (int i = 0; i < 3; i++)
        functions[function](odd_value(), odd_value(), odd_value(), odd_value(), odd_value(), odd_value());
}

static void damage_the_heap(void) {
    static long *blocks[12];
    for (int i = 0; i < 150; i++) {
        long **block = &blocks[rand() % 12];
        long size = rand() % (rand() % 3 ? 100 : rand() % 9 ? 3000 : 300000);
        if (!*block)
            *block = rand() % 9 ? malloc(size) : aligned_alloc(64, size);
        else if (rand() % 15 == 0)
            (*block)[rand() % 6 - 2] = rand() % 2 ? odd_value() : rand() % 200 * 16 + rand() % 3;
        else if (rand() % 4 == 0)
            *block = realloc(*block, size);
        else
            free(*block), *block = rand() % 20 ? NULL : *block;
        if (rand() % 99 == 0)
            sbrk(rand() % 9000 - 3000);
    }
}

int main(int argc, char **argv) {
    int seed = atoi(argv[1]), count = sizeof functions / sizeof *functions;
    srand(seed);
    if (seed % 3)
        call_with_odd_arguments(seed / 3 % count);
    else
        damage_the_heap();
}
