; Arithmetic at every size, SSE, and a number turned into text for the write call.
section .data
NULL            equ     0
EXIT_SUCCESS    equ     0
SYS_write       equ     1
SYS_exit        equ     60
bNum            db      42
wNum            dw      5000
dNum            dd      -73000
qNum            dq      73000000
list            dd      1002, 1004, 1006, 1008, \
                        10010
length          dd      5
floats          dd      1.0, 2.5, -3.25, 4e1
                align   16
doubles         dq      1.5, 2.0

section .bss
wAnswer         resw    1
dqAnswer        resq    2
text            resb    24

section .text
global _start
_start:
        mov     al, byte [bNum]
        mul     al
        mov     word [wAnswer], ax
        movzx   rdi, word [wAnswer]
        call    print
        mov     ax, word [wNum]
        cwd
        mov     bx, -7
        idiv    bx
        movsx   rdi, dx
        call    print
        mov     rax, qword [qNum]
        imul    rax, rax, 1000
        mul     rax
        mov     qword [dqAnswer], rax
        mov     qword [dqAnswer+8], rdx
        mov     rdi, rdx
        call    print
        mov     ecx, dword [length]
        mov     rsi, 0
        mov     edi, 0
sumLoop:
        add     edi, dword [list+(rsi*4)]
        inc     rsi
        loop    sumLoop
        call    print
        movups  xmm0, [floats]
        haddps  xmm0, xmm0
        haddps  xmm0, xmm0
        cvtss2sd xmm0, xmm0
        movapd  xmm1, oword [doubles]
        mulsd   xmm0, xmm1
        movsd   qword [rsp-8], xmm0
        cvtsd2si rdi, qword [rsp-8]
        call    print
last:   MOV     RAX, SYS_exit
        mov     rdi, EXIT_SUCCESS
        syscall

print:  mov     rax, rdi
        mov     rsi, text + 23
        mov     byte [rsi], 10
        mov     r8d, 10
.digit: xor     edx, edx
        div     r8
        add     dl, "0"
        dec     rsi
        mov     [rsi], dl
        cmp     rax, NULL
        jne     .digit
        mov     rdx, text + 24
        sub     rdx, rsi
        mov     rax, SYS_write
        mov     rdi, 1
        syscall
        ret
