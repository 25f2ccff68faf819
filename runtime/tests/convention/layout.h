/* The layout of a register snapshot, shared by registers.h and the assembly beside it. */
#ifndef SENDCHECK_RUNTIME_TESTS_CONVENTION_LAYOUT_H
#define SENDCHECK_RUNTIME_TESTS_CONVENTION_LAYOUT_H

#define SNAPSHOT_VECTORS 0
#define SNAPSHOT_INTEGERS 512
#define SNAPSHOT_PRESERVED 584
#define SNAPSHOT_STACK 736
#define SNAPSHOT_STACK_POINTER 800

#define VECTOR_STRIDE 64
#define STACK_WORDS 8

#endif
