int main(void) {
    float ratio = 1.5f;
    double *wide = (double *)&ratio;
    return *wide > 0; // finding: out-of-bounds
}
