// Keeps the heap, a file, stdin, stdout and qsort in use all through a long run.
struct node { struct node *next; int count, values[]; };

static int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }

int main(void) {
    static unsigned char scattered[40000];
    struct node *list = NULL;
    FILE *log = fopen("log", "w+");
    for (int count; printf("how many? "), scanf("%d", &count) == 1;) {
        struct node *node = malloc(sizeof *node + count * sizeof(int));
        *node = (struct node){list, count};
        list = node;
        for (int i = 0; i < count; i++)
            scattered[(node->values[i] = rand()) % sizeof scattered]++;
        qsort(node->values, count, sizeof(int), compare);
        fseek(log, 0, SEEK_END);
        fwrite(node->values, sizeof(int), count, log);
        fseek(log, rand() % ftell(log), SEEK_SET);
        printf("%d\n", fgetc(log));
        if (node->next && count % 3 == 0) {
            struct node *dropped = node->next;
            node->next = dropped->next;
            free(dropped);
        }
    }
}
