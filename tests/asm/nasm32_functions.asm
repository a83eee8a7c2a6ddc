; Numbers in and out through int 80h, with helper routines in an included file.
%include        'print32.inc'

SECTION .data
prompt  db      'Sum of the squares: ', 0h
fizz    db      "Fizz", 0
note    db      'ok', 0Ah
len     equ     $ - note
stars   times 9 db '*'
        db      0xA, 0
table   dw      10 DUP (7), 0FFFFh
SECTION .bss
total:  resd    1
buffer  resb    255

SECTION .text
global  _start
_start:
        mov     ecx, 10
        mov     dword [total], 0
.square mov     eax, ecx
        mul     ecx
        add     [total], eax
        loop    .square
        mov     eax, prompt
        call    print_string
        mov     eax, [total]
        call    print_number
        mov     esi, 0
.next:  inc     esi
        mov     edx, 0
        mov     eax, esi
        mov     ebx, 3
        div     ebx
        cmp     edx, byte 0
        jne     short .plain
        mov     eax, fizz
        call    print_string
.plain: lea     eax, [esi*5]
        lea     eax, [eax*2 + 1010b]
        call    print_number
        cmp     esi, 4
        jne     near .next
        mov     [buffer], dword 'abc'
        mov     byte [buffer+3], `\n`
        mov     eax, buffer
        call    print_string
        mov     eax, stars
        call    print_string
        write   note, len
        movzx   ebx, word [table + 2*9]
        mov     eax, 1
        int     80h
