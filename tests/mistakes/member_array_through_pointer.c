struct stack { int items[4]; int count; };
static void push(struct stack *s, int item) {
    s->items[s->count++] = item; // finding: out-of-bounds
}
int main(void) {
    struct stack s = {{0}, 0};
    for (int i = 0; i < 5; i++)
        push(&s, i);
    return s.count;
}
