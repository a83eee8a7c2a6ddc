	.equ SYS_EXIT, 1
	.equ SYS_READ, 3
	.equ SYS_WRITE, 4
	.equ SYS_OPEN, 5
	.equ SYS_CLOSE, 6
	.equ SYS_UNLINK, 10
	.equ LINUX_SYSCALL, 0x80
	STDOUT = 1
