        .globl main
main:   pushq %rbx
        movl $42, %eax
        xorl %edi, %edi
        call free
        addl $1, %eax                   # finding: caller-saved
        popq %rbx
        ret
