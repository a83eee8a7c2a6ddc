#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

int factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }

int fibonacci(int n) {
    if (n < 2) return n;
    return fibonacci(n - 1) + fibonacci(n - 2);
}

long long fibonacci_loop(int n) {
    long long a = 0, b = 1, next;
    for (int i = 0; i < n; i++) {
        next = a + b;
        a = b;
        b = next;
    }
    return a;
}

int gcd(int a, int b) {
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int lcm(int a, int b) {
    int result = a / gcd(a, b) * b;
    return result;
}

bool is_prime(int n) {
    if (n < 2) return false;
    for (int i = 2; i * i <= n; i++)
        if (n % i == 0) return false;
    return true;
}

int reverse_digits(int n) {
    int reversed = 0;
    while (n > 0) {
        reversed = reversed * 10 + n % 10;
        n /= 10;
    }
    return reversed;
}

int digit_sum(unsigned n) {
    int sum = 0;
    do sum += n % 10; while (n /= 10);
    return sum;
}

long long power_mod(long long base, int exponent, int modulus) {
    long long result = 1;
    for (; exponent; exponent >>= 1) {
        if (exponent & 1) result = result * base % modulus;
        base = base * base % modulus;
    }
    return result;
}

int count_bits(unsigned x) {
    int count = 0;
    for (int i = 0; i < 32; i++)
        if (x & (1u << i)) count++;
    return count;
}

int distance(int a, int b) {
    int gap = abs(a - b);
    return gap;
}

bool is_leap(int year) {
    bool leap = (year % 4 == 0 && year % 100 != 0) || year % 400 == 0;
    return leap;
}

double root(double x) {
    double guess = x / 2, previous;
    do {
        previous = guess;
        guess = (guess + x / guess) / 2;
    } while (fabs(guess - previous) > 1e-9);
    return guess;
}

float average(float values[], int n) {
    float sum = 0;
    int i;
    for (i = 0; i < n; i++) sum += values[i];
    return sum / n;
}

void solve(double a, double b, double c) {
    double discriminant = b * b - 4 * a * c;
    if (discriminant >= 0) {
        double x1 = (-b + sqrt(discriminant)) / (2 * a);
        double x2 = (-b - sqrt(discriminant)) / (2 * a);
        printf("%.3f %.3f\n", x1, x2);
    } else {
        printf("no real roots\n");
    }
}

void hanoi(int disks, char from, char to, char spare) {
    if (disks == 0) return;
    hanoi(disks - 1, from, spare, to);
    printf("%c to %c\n", from, to);
    hanoi(disks - 1, spare, to, from);
}

long eight(long a, int b, char c, short d, long e, int f, char g, int h) {
    long sum = a + b + c + d;
    return sum + e + f + g + h;
}

void clock_time(int seconds, int *hours, int *minutes) {
    int rest = seconds % 3600;
    *hours = seconds / 3600;
    *minutes = rest / 60;
}

int main(void) {
    float values[] = {1, 2, 4.5f};
    int hours, minutes;
    printf("%d %d %lld\n", factorial(6), fibonacci(10), fibonacci_loop(50));
    printf("%d %d %d %d\n", lcm(4, 6), is_prime(97), reverse_digits(1234), digit_sum(99));
    printf("%lld %d %d %d\n", power_mod(3, 100, 101), count_bits(255), distance(2, 7), is_leap(1900));
    printf("%.4f %.2f\n", root(2), average(values, 3));
    solve(1, -3, 2);
    hanoi(2, 'A', 'C', 'B');
    clock_time(7384, &hours, &minutes);
    printf("%ld %d:%d\n", eight(1, 2, 3, 4, 5, 6, 7, 8), hours, minutes);
    return 0;
}
