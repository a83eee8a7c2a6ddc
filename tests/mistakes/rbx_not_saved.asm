        global main
        section .text
main:   mov rbx, 60
        lea rax, [rbx - 60]
        ret                             ; finding: callee-saved
