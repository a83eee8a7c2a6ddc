// Of this header, only network byte order.
#include <netinet/in.h>
