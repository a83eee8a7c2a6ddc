        .globl main
factorial:
        movl $1, %eax
        cmpq $1, %rdi
        jle 1f
        subq $8, %rsp
        decq %rdi
        call factorial
        addq $8, %rsp
        imulq %rdi, %rax                # finding: caller-saved
1:      ret
main:   movl $4, %edi
        jmp factorial
