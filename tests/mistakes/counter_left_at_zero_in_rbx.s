        .globl main
main:   movl $3, %ebx
1:      decl %ebx
        jnz 1b
        xorl %eax, %eax
        ret                             # finding: callee-saved
