struct queue { int items[4]; int count; };
int main(void) {
    struct queue q = {{1, 2, 3, 4}, 4};
    int sum = 0, *end = &q.items[q.count], *one_based = q.items - 1;
    for (int *p = q.items; p != end; p++)
        sum += *p;
    for (int i = 1; i <= 4; i++)
        sum += one_based[i];
    int grid[2][2] = {{1, 2}, {3, 4}};
    for (int (*row)[2] = grid; row != &grid[2]; row++)
        sum += (*row)[1];
    return sum != 26;
}
