int calls;
const int limit = 100;
static int bonus = 1;

static int capped(int value) {
    return value > limit ? limit : value;
}

int sum(const int *values, int count) {
    int total = bonus;
    calls++;
    for (int i = 0; i < count; i++)
        total += values[i];
    return capped(total);
}
