// The system's types.
#include <bits/size.h>
#include <bits/intn.h>
#include <bits/time.h>
#include <bits/offset.h>
#include <features.h>
#pragma extensions
typedef int pid_t;
typedef unsigned int mode_t;
typedef unsigned int uid_t;
typedef unsigned int gid_t;
typedef unsigned int useconds_t;
typedef unsigned int uint;
typedef unsigned int u_int;
typedef unsigned int u_int32_t;
typedef unsigned char u_char;
typedef unsigned char u_int8_t;
typedef unsigned short ushort;
typedef unsigned short u_short;
typedef unsigned short u_int16_t;
typedef unsigned long ulong;
typedef unsigned long u_long;
typedef char *caddr_t;
#ifdef __x86_64__
typedef unsigned long u_int64_t;
#else
typedef unsigned long long u_int64_t;
#endif
