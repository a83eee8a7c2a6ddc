struct point { int x, y; };
int main(void) {
    struct point path[3];
    for (int i = 1; i <= 3; i++)
        path[i].y = i; // finding: out-of-bounds
    return path[1].y;
}
