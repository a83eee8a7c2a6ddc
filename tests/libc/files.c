// Streams and descriptors on files.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SHOW(expression) printf("%s = %ld\n", #expression, (long)(expression))
#define FAILS(expression) (errno = 0, SHOW(expression), puts(strerror(errno)))

static void dump(const char *path) {
    FILE *file = fopen(path, "r");
    for (int byte; (byte = fgetc(file)) != EOF;)
        putchar(byte ? byte : '0');
    printf("<%ld>\n", ftell(file));
    fclose(file);
}

static void streams(void) {
    char text[64] = "";
    FILE *file = fopen("notes.txt", "w");
    SHOW(fprintf(file, "%d apples\n", 12));
    SHOW(fputs("second line\n", file));
    SHOW(ftell(file));
    dump("notes.txt");
    FAILS(fgetc(file));
    SHOW(ferror(file));
    SHOW(fclose(file));

    file = fopen("./notes.txt", "r+");
    int number;
    SHOW(fscanf(file, "%d", &number));
    SHOW(ftell(file));
    SHOW(fseek(file, 1, SEEK_CUR));
    fputs("APPLES", file);
    SHOW(fseek(file, -5, SEEK_END));
    SHOW(fread(text, 2, 10, file));
    SHOW(feof(file));
    SHOW(fseek(file, 3, SEEK_END));
    SHOW(feof(file));
    fputc('!', file);
    rewind(file);
    fpos_t place;
    fgetc(file);
    fgetpos(file, &place);
    SHOW(ungetc('x', file));
    SHOW(ftell(file));
    SHOW(fgetc(file));
    fgets(text, sizeof text, file);
    fsetpos(file, &place);
    SHOW(fgetc(file));
    FAILS(fseek(file, -100, SEEK_SET));
    fclose(file);

    file = fopen("notes.txt", "a+");
    SHOW(fgetc(file));
    fseek(file, 0, SEEK_SET);
    fputs("appended", file);
    SHOW(ftell(file));
    fclose(file);
    dump("notes.txt");

    FAILS(fopen("missing.txt", "r") != NULL);
    FAILS(fopen("missing/file.txt", "w") != NULL);
    FAILS(fopen("notes.txt", "wx") != NULL);
    FAILS(fopen("notes.txt", "?") != NULL);
    SHOW(rename("notes.txt", "moved.txt"));
    FAILS(access("notes.txt", F_OK));
    SHOW(remove("moved.txt"));
    FAILS(remove("moved.txt"));
}

static void records(void) {
    struct record { char letter; double weight; } record, back;
    FILE *file = tmpfile();
    for (int i = 0; i < 3000; i++) {
        record.letter = 'a' + i % 26;
        record.weight = i / 4.0;
        fwrite(&record, sizeof record, 1, file);
    }
    for (int i = 0; i < 3000; i += 341) {
        fseek(file, i * sizeof back, SEEK_SET);
        fread(&back, sizeof back, 1, file);
        printf("%c %g ", back.letter, back.weight);
    }
    fclose(file);
}

static void descriptors(void) {
    char text[16] = "";
    int file = open("raw.txt", O_RDWR | O_CREAT | O_TRUNC, 0644), twin = dup(file);
    SHOW(twin - file);
    SHOW(write(file, "abcdef", 6));
    struct stat status;
    SHOW(fstat(file, &status) + status.st_size + 100 * S_ISREG(status.st_mode));
    SHOW(stat("raw.txt", &status) + status.st_size + sizeof status);
    SHOW(syscall(SYS_lseek, file, 0L, SEEK_CUR));
    FAILS(syscall(SYS_close, 999));
    SHOW(lseek(twin, -4, SEEK_CUR));
    SHOW(unlink("raw.txt"));
    SHOW(read(file, text, sizeof text));
    puts(text);
    SHOW(close(file));
    FAILS(close(file));
    FAILS(write(twin, NULL, 1));
    FILE *stream = fdopen(twin, "r");
    rewind(stream);
    puts(fgets(text, 4, stream));
    fclose(stream);

    fflush(stdout);
    int saved = dup(1);
    freopen("captured.txt", "w", stdout);
    printf("redirected %d", fileno(stdout));
    fflush(stdout);
    dup2(saved, 1);
    dump("captured.txt");
    remove("captured.txt");
    errno = EACCES;
    perror("prefix");
}

int main(void) {
    streams();
    records();
    descriptors();
}
