/* Runs single instructions on the real CPU. Each state on stdin is loaded through a signal's
   context, stepped once with the trap flag, and written to stdout. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __x86_64__
static const int numbers[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                              REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
#define REG_PC REG_RIP
#else
static const int numbers[] = {REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP, REG_EBP, REG_ESI, REG_EDI};
#define REG_PC REG_EIP
#endif

enum { TRAP_FLAG = 0x100, REGISTERS = sizeof numbers / sizeof *numbers };

static _Alignas(16) struct {
    uint8_t fxsave[512], data[DATA_SIZE], code[16];
    uint64_t registers[16], pc, flags, signal;
} __attribute__((packed)) state;

static void on_signal(int signal, siginfo_t *info, void *context) {
    static gregset_t harness;
    static int is_stepping;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    is_stepping = !is_stepping;
    if (is_stepping) {
        memcpy(harness, registers, sizeof harness);
        for (int i = 0; i < REGISTERS; i++) registers[numbers[i]] = state.registers[i];
        registers[REG_PC] = state.pc;
        registers[REG_EFL] = state.flags | TRAP_FLAG;
    } else {
        for (int i = 0; i < REGISTERS; i++) state.registers[i] = (uintptr_t)registers[numbers[i]];
        state.pc = (uintptr_t)registers[REG_PC];
        state.flags = registers[REG_EFL];
        state.signal = signal == SIGTRAP ? 0 : signal;
        memcpy(registers, harness, sizeof harness);
    }
}

static void *map(uintptr_t address, int protection) {
    return mmap((void *)address, 4096, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

int main(void) {
    static char stack[1 << 16];
    /* SS_AUTODISARM, so that a random stack pointer inside this stack is not taken for a real one. */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack, .ss_flags = 1u << 31}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    const int signals[] = {SIGTRAP, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (int i = 0; i < 5; i++) sigaction(signals[i], &action, NULL);
    void *code = map(CODE, PROT_READ | PROT_WRITE | PROT_EXEC), *data = map(DATA, PROT_READ | PROT_WRITE);
    if (code == MAP_FAILED || data == MAP_FAILED) return 1;

    while (fread(&state, sizeof state, 1, stdin) == 1) {
        memcpy(code, state.code, sizeof state.code);
        memcpy(data, state.data, sizeof state.data);
        __asm__ volatile("fxrstor %0; int3; fxsave %0; fninit" : "+m"(state.fxsave) : : "memory");
        memcpy(state.data, data, sizeof state.data);
        fwrite(&state, sizeof state, 1, stdout);
    }
    return 0;
}
