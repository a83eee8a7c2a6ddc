"""Programs of many shapes, each at a usual size times `scale`.

Each has a function `work`, which main calls, and a global `total`, for commands to ask about.
"""

from collections.abc import Callable
from dataclasses import dataclass

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
TWENTY_LINES = r"""struct item@ { int key; char name[16]; struct item@ *next; };
static int sum@(const int *values, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        if (values[i] % 2 == 0 && values[i] > 10)
            total += values[i] * 3;
        else
            total -= values[i] / 2;
    }
    return total;
}
struct item@ *add@(struct item@ *head, const char *name, int *values) {
    struct item@ *item = malloc(sizeof *item);
    if (!item) return NULL;
    strncpy(item->name, name, 15);
    item->key = sum@(values, 4);
    item->next = head;
    printf("%s: %d\n", item->name, item->key);
    return item;
}
"""


@dataclass(frozen=True)
class Input:
    name: str
    text: Callable[[int], str]
    suffix: str = "c"
    options: str = ""

    def cell(self, scale: int) -> str:
        language = {"s": "asm"}.get(self.suffix, self.suffix)
        return f"%%{language} {self.options}\n{self.text(scale)}"


def repeated(template: str, count: int) -> str:
    return "".join(template.replace("@", str(number)) for number in range(count))


def in_c(body: str, before: str = "") -> str:
    work = f"void work(void) {{\n{body}\n}}\n"
    return f"{HEADERS}int total;\n{before}\n{work}int main(void) {{\nwork();\nreturn 0;\n}}\n"


def in_assembly(body: str, before: str = "") -> str:
    main = "main:\npushq %rbp\ncall work\npopq %rbp\nxorl %eax, %eax\nret\n"
    return f".data\ntotal: .long 0\n.text\n{before}work:\n{body}ret\n{main}"


def arithmetic(scale: int) -> str:
    return in_c(f"for (int i = 0; i < {50_000 * scale}; i++)\ntotal = (total + i) % 1000;")


def printing(scale: int) -> str:
    line = r'printf("%5d %s %.2f\n", i, "items", i / 3.0)'
    return in_c(f"for (int i = 0; i < {2000 * scale}; i++)\ntotal += {line};")


def linked_list(scale: int) -> str:
    build = f"""struct node *list = NULL;
for (int i = 0; i < {10_000 * scale}; i++) {{
    struct node *node = malloc(sizeof *node + i % 200);
    node->next = list;
    list = node;
}}
for (struct node *next; list; list = next) {{
    next = list->next;
    count();
    free(list);
}}"""
    return in_c(build, "struct node { struct node *next; };\nvoid count(void) { total++; }")


def search_tree(scale: int) -> str:
    insert = """struct node { int key; char *name; struct node *left, *right; } *root;
struct node *insert(struct node *at, int key) {
    if (!at) {
        at = calloc(1, sizeof *at);
        at->key = key;
        at->name = strdup("a name");
    } else if (key < at->key)
        at->left = insert(at->left, key);
    else
        at->right = insert(at->right, key);
    return at;
}"""
    loop = f"for (int i = 0; i < {2000 * scale}; i++)\nroot = insert(root, rand());"
    return in_c(f"{loop}\ntotal = root->key;", insert)


def one_line(scale: int) -> str:
    size = 100_000 * scale
    return in_c(f"for (int i = 0; i < {size}; i++) total += !table[i];", f"int table[{size}];")


def leaks(scale: int) -> str:
    return in_c(f"""for (int i = 0; i < {5000 * scale}; i++) {{
    char *kept = malloc(200 + i % 900), *freed = malloc(200 + i % 700);
    kept = realloc(kept, 1200);
    free(freed);
    total++;
}}""")


def recursion(scale: int) -> str:
    down = "int down(int n) {\nint here = n;\nreturn n ? down(n - 1) + (here & 1) : 0;\n}"
    return in_c(f"total = down({10_000 * scale});", down)


def arrays(scale: int) -> str:
    size = 20_000 * scale
    fill = f"int local[{size}];\nfor (int i = 0; i < {size}; i++)\nlocal[i] = shared[i] = rand();"
    order = "int order(const void *a, const void *b) { return *(int *)a - *(int *)b; }"
    sort = f"qsort(local, {size} / 10, sizeof(int), order);\ntotal = local[0];"
    return in_c(f"{fill}\n{sort}", f"int shared[{size}];\n{order}")


def long_source(scale: int) -> str:
    calls = repeated('list = add@(list, "name", values);\n', 50 * scale)
    body = f"static void *list;\nint values[4] = {{1, 2, 3, 4}};\n{calls}total = 1;"
    return in_c(body, repeated(TWENTY_LINES, 50 * scale))


def functions(scale: int) -> str:
    definitions = repeated("int g@ = @;\nint f@(int x) { return x + g@; }\n", 500 * scale)
    return in_c(repeated("total = f@(total);\n", 500 * scale), definitions)


def locals_(scale: int) -> str:
    return in_c(repeated("int v@ = total++;\nint *p@ = &v@;\n", 200 * scale))


def blocks(scale: int) -> str:
    return in_c(repeated("{ int pair[2]; pair[0] = @; total += pair[0]; }\n", 200 * scale))


def mistakes(scale: int) -> str:
    return in_c(repeated("total = 2147483647; total += 1 + @;\n", 200 * scale))


def labels(scale: int) -> str:
    routine = "f@:\ncmpl $@, %edi\njl low@\nincl total(%rip)\nlow@:\nret\n"
    calls = repeated("movl $700, %edi\ncall f@\n", 500 * scale)
    return in_assembly(f"pushq %rbp\n{calls}popq %rbp\n", repeated(routine, 500 * scale))


def pushes(scale: int) -> str:
    count = f"movl ${10_000 * scale}, %ecx\n"
    up = "2: popq %rax\naddl %eax, total(%rip)\nloop 2b\n"
    return in_assembly(f"{count}1: pushq %rcx\nloop 1b\n{count}{up}")


INPUTS = [
    Input("loop", arithmetic),
    Input("loop on CS107", arithmetic, options="--target cs107"),
    Input("loop on one line", one_line, options="--target i386"),
    Input("printf", printing),
    Input("malloc", linked_list),
    Input("tree", search_tree),
    Input("leaks", leaks),
    Input("recursion", recursion),
    Input("recursion on CS107", recursion, options="--target cs107"),
    Input("arrays", arrays),
    Input("long source", long_source),
    Input("functions", functions),
    Input("functions on CS107", functions, options="--target cs107"),
    Input("locals", locals_),
    Input("blocks", blocks),
    Input("findings", mistakes),
    Input("assembly labels", labels, "s"),
    Input("assembly pushes", pushes, "s"),
]
