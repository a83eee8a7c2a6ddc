        .globl main
leaf:   movq %rdi, -128(%rsp)
        movq -128(%rsp), %rax
        ret
tail:   jmp leaf
main:   subq $8, %rsp
        xorl %edi, %edi
        call tail
        leaq 1f(%rip), %rcx
        pushq %rcx
        ret
1:      addq $8, %rsp
        ret
