; nasm lets a line end with a comma.
%macro finish 1
        mov     ebx, %1,
        mov     eax, 1
        int     0x80
%endmacro
        global  _start
        section .bss
buffer: resb    12,
size    equ     $ - buffer
        section .text
_start: finish  size,
