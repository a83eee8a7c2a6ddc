/* Runs a static program linked with guest.c on Unicorn. Usage: host PROGRAM plain|hooks
   The hooks are the least that a tracer needs: one for each instruction and each access. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

enum { MEMORY_SIZE = 1 << 29, LONGEST_PROGRAM = 1 << 20 };

static char file[LONGEST_PROGRAM];
static uint64_t events;

static void require(uc_err error) {
    if (error) {
        fprintf(stderr, "%s\n", uc_strerror(error));
        exit(1);
    }
}

static void on_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *data) {
    events++;
}

static void on_access(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                      int64_t value, void *data) {
    events++;
}

static void on_printf(uc_engine *engine, uint32_t interrupt, void *data) {
    uint32_t address, value;
    char format[64] = "";
    require(uc_reg_read(engine, UC_X86_REG_EAX, &address));
    require(uc_reg_read(engine, UC_X86_REG_EDX, &value));
    require(uc_mem_read(engine, address, format, sizeof format - 1));
    printf(format, value);
}

#define LOAD(Header, Segment)                                                                  \
    do {                                                                                       \
        Header *header = (Header *)file;                                                       \
        Segment *segments = (Segment *)(file + header->e_phoff);                               \
        for (Segment *it = segments; it < segments + header->e_phnum; it++)                    \
            if (it->p_type == PT_LOAD)                                                         \
                require(uc_mem_write(engine, it->p_vaddr, file + it->p_offset, it->p_filesz)); \
        entry = header->e_entry;                                                               \
    } while (0)

int main(int count, char **arguments) {
    FILE *program = count == 3 ? fopen(arguments[1], "rb") : NULL;
    if (!program || !fread(file, 1, sizeof file, program))
        return 1;
    int is_wide = file[EI_CLASS] == ELFCLASS64;
    uint64_t entry, stack = MEMORY_SIZE - 64;
    uc_engine *engine;
    uc_hook hook;
    require(uc_open(UC_ARCH_X86, is_wide ? UC_MODE_64 : UC_MODE_32, &engine));
    require(uc_mem_map(engine, 0, MEMORY_SIZE, UC_PROT_ALL));
    if (is_wide)
        LOAD(Elf64_Ehdr, Elf64_Phdr);
    else
        LOAD(Elf32_Ehdr, Elf32_Phdr);
    require(uc_reg_write(engine, is_wide ? UC_X86_REG_RSP : UC_X86_REG_ESP, &stack));
    require(uc_hook_add(engine, &hook, UC_HOOK_INTR, on_printf, NULL, 1, 0));
    if (!strcmp(arguments[2], "hooks")) {
        int accesses = UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE;
        require(uc_hook_add(engine, &hook, UC_HOOK_CODE, on_instruction, NULL, 1, 0));
        require(uc_hook_add(engine, &hook, accesses, on_access, NULL, 1, 0));
    }
    require(uc_emu_start(engine, entry, 0, 0, 0));
    return 0;
}
