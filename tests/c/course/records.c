#include <math.h>
#include <stdio.h>
#include <string.h>

struct point { int x, y; };
struct vector { double x, y; };
struct date { int day, month, year; };
struct rectangle { struct point low, high; };
struct student { char name[20]; int age; float mark; };
struct account { long number; char owner[32]; double balance; };
enum shape { CIRCLE, SQUARE };
union word { unsigned whole; unsigned char bytes[4]; };

struct point make_point(int x, int y) {
    struct point p;
    p.x = x;
    p.y = y;
    return p;
}

struct point scale(int factor, struct point p) {
    p.x *= factor;
    p.y *= factor;
    return p;
}

struct vector add(struct vector a, struct vector b) {
    struct vector sum = {a.x + b.x, a.y + b.y};
    return sum;
}

double length(struct vector v) { return sqrt(v.x * v.x + v.y * v.y); }

struct date tomorrow(struct date today) {
    struct date next = today;
    next.day++;
    return next;
}

int area(struct rectangle r) {
    int width = r.high.x - r.low.x, height = r.high.y - r.low.y;
    return width * height;
}

struct student enrol(const char *name, int age) {
    struct student s;
    strcpy(s.name, name);
    s.age = age;
    s.mark = age * 3.5f;
    return s;
}

void print_student(struct student s) { printf("%s %d %.1f\n", s.name, s.age, s.mark); }

void sort_students(struct student class[], int n) {
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++)
            if (class[j].mark < class[i].mark) {
                struct student temp = class[i];
                class[i] = class[j];
                class[j] = temp;
            }
}

void swap_points(struct point *a, struct point *b) {
    struct point temp = *a;
    *a = *b;
    *b = temp;
}

int withdraw(struct account *account, double amount) {
    double left = account->balance - amount;
    if (left < 0) return 0;
    account->balance = left;
    return 1;
}

double shape_area(enum shape shape, float size) {
    double result;
    switch (shape) {
    case CIRCLE: result = 3.14 * size * size; break;
    case SQUARE: result = size * size; break;
    default: result = 0;
    }
    return result;
}

int is_little_endian(void) {
    union word word = {1};
    return word.bytes[0];
}

void geometry(void) {
    struct point a = make_point(1, 2), b = scale(3, a);
    struct vector v = {3, 4}, twice = add(v, v);
    swap_points(&a, &b);
    struct rectangle r = {b, a};
    printf("%d %g\n", area(r), length(twice));
}

void school(void) {
    struct student class[3];
    const char *names[] = {"first", "second", "third"};
    for (int i = 0; i < 3; i++) class[i] = enrol(names[i], 22 - i);
    sort_students(class, 3);
    for (int i = 0; i < 3; i++) print_student(class[i]);
}

int main(void) {
    struct account account = {1, "someone", 50};
    struct date date = {1, 2, 2003};
    geometry();
    school();
    date = tomorrow(date);
    printf("%d %d %g %d\n", date.day, withdraw(&account, 20), shape_area(SQUARE, 2), is_little_endian());
    return 0;
}
