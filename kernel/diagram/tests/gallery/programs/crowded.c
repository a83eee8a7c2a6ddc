struct point { int x, y; };
struct shape { char name[4]; struct point corners[3]; union { int id; char code[4]; }; };
struct list { int count; int items[]; } primes = {3, {2, 3, 5}};

int main(void) {
    struct shape a = {"one", {{1, 2}}}, b = {"two", {{3, 4}}}, c = a, d = b, e = a, unset;
    struct point path[6] = {{0, 0}, {1, 1}, {2, 4}};
    int counts[12] = {7};
    struct point *corner = &b.corners[1];
    counts[2] = primes.items[1]; // @show
    return c.id + d.id + e.id + path[0].x + corner->x + !&unset;
}
