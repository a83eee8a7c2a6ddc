int main(void) {
    int side = 70000;
    long long area = side * side; // finding: signed-overflow
    return area > 0;
}
