; The preprocessor, structures, and calls into libc from position-independent code.
        default rel
        extern  printf, puts
        global  main

%macro  show 1-2 number
        mov     rsi, %1
        lea     rdi, [%2]
        xor     eax, eax
        call    printf wrt ..plt
%endmacro

%macro  say 1+
[section .rodata]
%%text: db      %1, 0
__SECT__
        lea     rdi, [%%text]
        call    puts wrt ..plt
%endmacro

%macro  push 2-*
%rep %0
        push    %1
%rotate 1
%endrep
%endmacro

%imacro PopAll 1-*
%rep %0
%rotate -1
        pop     %1
%endrep
%endmacro

%macro  if 1
%push   if
        j%-1    %$else
%endmacro
%macro  endif 0
%ifctx  if
%$else:
%pop
%else
%error  "endif without if"
%endif
%endmacro

%define link 0
%macro  word_entry 2
%%link: dq      link
%define link %%link
name_ %+ %2:
        db      %1, 0
%endmacro

struc   point
  .x:   resd    1
  .tag  resb    1
        alignb  8
  .y:   resq    1
endstruc

section .data align=16
number: db      `%ld\n`, 0
hex:    db      "%#lx", 10, 0
origin: istruc  point
        at point.x, dd 3
        at point.y, dq -4
        iend
word_entry "one", first
word_entry "two", second
%assign a 0
%assign b 1
fibonacci:
%rep    100
  %if a > 100
    %exitrep
  %elifn a % 2
        dd      -a
  %else
        dd      a
  %endif
  %assign c a + b
  %assign a b
  %assign b c
%endrep
.count  equ     ($ - fibonacci) / 4
padded: db      'pad'
        times 8 - ($ - padded) db '.'
        db      0
%strlen size "four"
%substr letter 'xyz' 2
%defstr spelled point.y
%xdefine twice (size * 2)
%define register(n) r %+ n
%assign n 2
%define slot2 22

section .text
main:   push    rbx, r12, r13
        show    fibonacci.count
        show    forward * 2
        show    point_size
        show    [origin + point.y]
        show    twice + letter + slot%[n]
        show    __float64__(1.5), hex
        show    1_000q | 0b11 << 20 | $0F0 | 7 // -2 & 1, hex
        show    'ABCDEFGH', hex
        say     "commas, ", 'kept', `\t\u263a`
        say     spelled
        lea     rdi, [padded]
        call    [rel puts wrt ..got]
        mov     register(12), link
.walk:  lea     rdi, [r12 + 8]
        call    puts wrt ..plt
        mov     r12, [r12]
        test    r12, r12
        if      nz
        jmp     .walk
        endif
        movsxd  rax, dword [fibonacci + 4 * \
                            3]
        neg     eax
        popall  rbx, r12, r13
        ret
forward equ     21

%ifidn __OUTPUT_FORMAT__,elf64
section .note.GNU-stack noalloc noexec nowrite progbits
%endif
