// Room on the stack.
#include <bits/size.h>
#pragma extensions
void *alloca(size_t size);
