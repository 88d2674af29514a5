#pragma once

/// Before a function: compiles it for each width of x86 vectors, and picks the widest that the processor has
/// when the program starts. Other processors get the one plain version. So does Clang, whose version 14 does
/// not test for these levels.
#if defined(__x86_64__) && !defined(__clang__)
#define FOUCAULT_VECTOR_CLONES [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define FOUCAULT_VECTOR_CLONES
#endif
