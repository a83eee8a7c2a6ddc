/* The headers with which lessons show byte order. */
#include <arpa/inet.h>
#include <byteswap.h>
#include <endian.h>

#include "check.h"

int main(void) {
    CHECK(BYTE_ORDER == LITTLE_ENDIAN && BYTE_ORDER != BIG_ENDIAN);
    CHECK(htonl(0x11223344) == 0x44332211 && ntohs(0x1122) == 0x2211);
    CHECK(bswap_16(0x1122) == 0x2211 && bswap_64(1) == 1ull << 56);
    CHECK(htobe32(1) == 1 << 24 && be16toh(1) == 256 && htole16(0x12345) == 0x2345);
    return failures;
}
