        .globl _start
triple: movq %rdi, %rbx
        leaq (%rbx,%rbx,2), %rax
        ret                             # finding: callee-saved
_start: movq $5, %rbx
        movq $2, %rdi
        call triple
        leaq (%rax,%rbx), %rdi
        movl $60, %eax
        syscall
