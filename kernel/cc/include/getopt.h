// Short options only.
#include <unistd.h>
