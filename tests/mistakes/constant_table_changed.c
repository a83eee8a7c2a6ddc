static const int limits[2] = {1, 2};
int main(void) {
    int *p = (int *)limits;
    p[1] = 3; // finding: read-only
    return 0;
}
