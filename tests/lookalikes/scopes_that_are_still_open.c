static int get(const int *p) { return *p; }
int main(void) {
    int sum = 0, kept;
    for (int i = 0; i < 60; i++) {
        int outer, *p = &outer;
        outer = i;
        do {
            int inner[2];
            inner[1] = get(p);
            if (i % 3 == 0)
                continue;
            sum += get(&inner[1]);
        } while (outer-- > 58);
        if (i == 0)
            kept = 5;
        switch (i % 4) {
        case 0: { int a; a = kept; sum += get(&a); break; }
        case 1: { int b[3]; b[0] = 1; sum += get(b); break; }
        default: sum += get(&(int){2});
        }
    }
    int *literal = (int[]){1, 2, 3};
again:
    if (literal[2]--)
        goto again;
    return sum == 0;
}
