// The allocator.
#include <stdlib.h>
#include <stdio.h>
#include <stddef.h>
#pragma extensions
void *memalign(size_t alignment, size_t size);
size_t malloc_usable_size(void *block);
