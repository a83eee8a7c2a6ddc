// For programs that use this word of C23 and do not define it.
#pragma extensions
typedef _Bool bool;
