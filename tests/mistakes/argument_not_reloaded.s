        .globl main
        .section .rodata
line:   .string "again"
        .text
main:   subq $8, %rsp
        leaq line(%rip), %rdi
        call puts
        call puts                       # finding: caller-saved
        addq $8, %rsp
        ret
