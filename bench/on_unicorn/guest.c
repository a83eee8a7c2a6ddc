/* As much of libc as the workloads use, since Unicorn has no operating system under it. */
#include <stdarg.h>
#include <stddef.h>

int main(void);

enum { BLOCK_SIZE = 64, BLOCKS = 1 << 16 };

static union block {
    union block *next_free;
    char bytes[BLOCK_SIZE];
} blocks[BLOCKS], *free_blocks;
static size_t blocks_used;

void *malloc(size_t size) {
    union block *block = free_blocks;
    if (size > BLOCK_SIZE || (!block && blocks_used == BLOCKS))
        return NULL;
    if (!block)
        return &blocks[blocks_used++];
    free_blocks = block->next_free;
    return block;
}

void free(void *pointer) {
    union block *block = pointer;
    block->next_free = free_blocks;
    free_blocks = block;
}

void exit(int status) {
    for (;;)
        __asm__ volatile("hlt" : : "a"(status));
}

/* Each workload prints one unsigned checksum. The host formats it. */
int printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    __asm__ volatile("int $3" : : "a"(format), "d"(va_arg(arguments, unsigned)) : "memory");
    va_end(arguments);
    return 0;
}

__attribute__((force_align_arg_pointer)) void _start(void) {
    exit(main());
}
