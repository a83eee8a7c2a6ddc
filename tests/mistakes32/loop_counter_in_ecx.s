        .globl main
main:   movl $3, %ecx
1:      pushl $'*'
        call putchar
        addl $4, %esp
        decl %ecx                       # finding: caller-saved
        xorl %eax, %eax
        ret
