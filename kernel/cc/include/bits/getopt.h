// What <unistd.h> and <getopt.h> both have.
#pragma extensions
extern char *optarg;
extern int optind;
extern int opterr;
extern int optopt;
int getopt(int count, char *const *arguments, const char *options);
