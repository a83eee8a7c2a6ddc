        .globl main
main:   pushl %ebp
        movl %esp, %ebp
        movl $1, -4(%ebp)               # finding: below-stack
        xorl %eax, %eax
        popl %ebp
        ret
