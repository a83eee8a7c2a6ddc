// A message on stderr, as in GNU. It then exits, unless the status is 0.
#pragma extensions
void error(int status, int number, const char *format, ...);
