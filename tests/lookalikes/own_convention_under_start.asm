; Nothing here answers to C, so values go in and out in whatever registers suit.
        global _start
        section .data
text:   db "  42", 0
        section .text
skip_spaces:                            ; moves rsi on
        cmp byte [rsi], ' '
        jne .done
        inc rsi
        jmp skip_spaces
.done:  ret
measure:                                ; gives the length in rcx, and spoils rbx
        xor ecx, ecx
.next:  movzx ebx, byte [rsi + rcx]
        test ebx, ebx
        jz .done
        inc ecx
        jmp .next
.done:  ret
seven:  mov r12d, 7                     ; gives r12
        ret
_start: mov r13d, 200
.again: mov rsi, text
        mov ecx, 9
        mov ebx, ecx
        xor r12d, r12d
        call skip_spaces
        call measure
        call seven
        lea edi, [rcx + r12 - 9]
        dec r13d
        jnz .again
        mov eax, 60
        syscall
