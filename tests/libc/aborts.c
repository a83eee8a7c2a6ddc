// Each mistake, chosen by the argument, must end as it does with glibc.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *blocks[10];

static void allocate_and_free(size_t size, int freed) {
    for (int i = 0; i < 10; i++)
        blocks[i] = malloc(size);
    for (int i = 0; i < freed; i++)
        free(blocks[i]);
}

int main(int argc, char **argv) {
    _Alignas(16) long local[8] = {0};
    puts("lost when the program dies");
    switch (atoi(argv[1])) {
    case 0: allocate_and_free(24, 2); free(blocks[0]); break;
    case 1: allocate_and_free(24, 8); free(blocks[7]); break;
    case 2: allocate_and_free(2000, 1); free(blocks[0]); break;
    case 3: allocate_and_free(2000, 0); free(blocks[9]); free(blocks[9]); break;
    case 4: free((char *)calloc(1, 64) + 1); break;
    case 5: free(local + 4); break;
    case 6: memset(malloc(24), 'x', 40); malloc(5000); break;
    case 7: allocate_and_free(2000, 0); memset(blocks[0], 0, 2016); free(blocks[0]); break;
    case 8: allocate_and_free(24, 2); *(size_t *)blocks[1] = (size_t)blocks[1] >> 12 ^ 0x78787878; malloc(24); *(char *)malloc(24) = 1; break;
    case 9: realloc(local + 4, 100); break;
    case 10: assert(argc == 1); break;
    case 11: abort();
    case 12: fclose(fopen("missing", "r")); break;
    case 13: { FILE *file = tmpfile(); fclose(file); fclose(file); } break;
    case 14: strlen(blocks[0]) && puts("never"); break;
    case 15: argc = div(argc, argc - 2).quot; break;
    }
}
