struct student { char name[6]; int mark; };

int main(void) {
    struct student class[2] = {{"Ann", 71}, {"Bo", 84}};
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    struct student *best = &class[1];
    int (*row)[3] = grid;
    char *initial = class[0].name; // @show
    return best->mark + row[0][0] + *initial == 0;
}
