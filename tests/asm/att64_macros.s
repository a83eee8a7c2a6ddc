# Macros, conditionals, repeats, a jump table and position-independent calls.
	.macro show format, value=$0
	leaq \format(%rip), %rdi
	movq \value, %rsi
	xorl %eax, %eax
	call printf@PLT
	.endm

	.macro save registers:vararg
	.irp register, \registers
	pushq %\register
	.endr
	.endm

	.macro powers from to
	.quad 1 << \from
	.if \to - \from
	powers "(\from+1)", \to
	.endif
	.endm

	.macro absolute register
	testq \register, \register
	jns .Lpositive\@
	negq \register
.Lpositive\@:
	.endm

	.struct 0
node_value:	.skip 8
node_next:	.skip 8
node_size:

	.section .rodata
number:	.string "%ld\n"
text:	.ascii "tab\t" "quote\" octal\101 hex\x42", "; # not a comment\0"
	.balign 8
table:	.long .Lzero - table, .Lone - table
	.p2align 3
bits:	powers 0, 5
.set step, 0
squares:
	.rept 4
	.word step * step
	.set step, step + 1
	.endr
	.irpc digit, 123
	.byte '0' + \digit
	.endr
	.fill 2, 4, 0x11223344
	.octa 0x0102030405060708090a0b0c0d0e0f10

	.data
tail:	.quad 7, 0
head:	.quad 5, tail

	.text
	.globl main
main:	save rbx, r12, r13
	movq bits+8*5(%rip), %rbx
	show number, %rbx
	movzwq squares+6(%rip), %rbx
	neg %rbx
	absolute %rbx
	show number %rbx
	show value=$later, format=number
	show number, $(end_of_main - main) / (end_of_main - main)
	show number, $1 | 2 + 4 & 12
	leaq head(%rip), %r12
1:	show number, node_value(%r12)
	movq node_next(%r12), %r12
	cmpq $0, %r12
	jne 1b
	movq $text, %rdi
	call *puts@GOTPCREL(%rip)
	movabsq $0x123456789abcdef0, %r13
	shrq $60, %r13
	leaq table(%rip), %rdx
	movslq (%rdx,%r13,4), %rax
	addq %rdx, %rax
	notrack jmp *%rax
.Lzero:	movl $1, %eax
	jmp 2f
	.p2align 4,,10
.Lone:
.ifdef node_size
	movl $node_size, %eax
.else
	.error "the structure is missing"
.endif
2:	popq %r13; popq %r12; popq %rbx
	rep; ret
end_of_main:
	.size main, . - main
	.equ later, 12
	.section .note.GNU-stack,"",@progbits
