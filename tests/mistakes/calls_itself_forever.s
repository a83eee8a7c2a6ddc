        .globl main
main:   call main                       # finding: stack-overflow
