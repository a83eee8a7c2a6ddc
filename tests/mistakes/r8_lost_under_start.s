        .globl _start
triple: movq %rdi, %r8
        leaq (%r8,%r8,2), %rax
        ret
_start: movq $5, %r8
        movq $2, %rdi
        call triple
        leaq (%rax,%r8), %rdi           # finding: caller-saved
        movl $60, %eax
        syscall
