        .globl main
main:   ud2                             # finding: bad-instruction
