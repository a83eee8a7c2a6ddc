/* A program with its own _start that calls libc,
   with x87, string and decimal instructions. */
.section .data
values:	.int 105, 235, 61, 315, 134
count = (. - values) / 4
radius:	.float 2.5
scale:	.double 1.5e2, -0.125
wide:	.tfloat 3.25
sentence: .asciz "Mixed Case Text"
packed:	.byte 0x25, 0x81
sorted:	.asciz "%d %d %d\n"
real:	.asciz "%.4f\n"
.section .bss
	.lcomm copy, 32
.section .text
.globl _start
_start:
	nop
	andl $-16, %esp
	subl $16, %esp
	movl $count - 1, %ebx
outer:	movl $values, %esi
	movl %ebx, %ecx
inner:	movl (%esi), %eax
	cmp %eax, 4(%esi)
	jge in_order
	xchg %eax, 4(%esi)
	movl %eax, (%esi)
in_order:
	add $4, %esi
	loop inner
	dec %ebx
	jnz outer
	pushl values+16
	pushl values+8
	pushl values
	pushl $sorted
	call printf
	addl $16, %esp

	finit
	fldpi
	flds radius
	fmul %st(0), %st(0)
	fmulp
	fldl scale
	fsub %st(0), %st(1)
	fdivrp
	fldt wide
	fsubp %st, %st(1)
	fiaddl values
	fldl scale+8
	fcomi %st(1), %st(0)
	fcmovb %st(1), %st(0)
	fxch
	fstp %st(0)
	fstpl 4(%esp)
	movl $real, (%esp)
	call printf

	leal sentence, %esi
	leal copy, %edi
	movl $16, %ecx
	cld
	rep movsb
	movl $copy, %esi
	movl %esi, %edi
upper:	lodsb
	cmpb $'a', %al
	jl keep
	subb $0x20, %al
keep:	stosb
	testb %al, %al
	jnz upper
	movl $copy, (%esp)
	call puts

	movb packed+1, %al
	subb packed, %al
	das
	movzx %al, %eax
	pusha
	popa
	pushf
	popf
	movl %eax, (%esp)
	call exit
