static int *kept;
static void keep(int value) { kept = &value; }
int main(void) {
    keep(5);
    *kept = 6; // finding: dangling-stack
    return 0;
}
