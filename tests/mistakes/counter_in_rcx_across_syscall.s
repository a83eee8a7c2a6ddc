        .globl main
main:   movl $3, %ecx
        xorl %edi, %edi
        movl $12, %eax
        syscall
        decl %ecx                       # finding: caller-saved
        xorl %eax, %eax
        ret
