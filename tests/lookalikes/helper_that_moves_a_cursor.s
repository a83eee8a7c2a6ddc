        .globl main
put:    movb %sil, (%rdi)
        incq %rdi
        ret
main:   subq $8, %rsp
        movq %rsp, %rdi
        movl $0, %esi
        call put
        call put
        movzbl -1(%rdi), %eax
        addq $8, %rsp
        ret
