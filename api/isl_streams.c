/* Debian's static isl was compiled for a program, and cannot reach the C library's `stderr` from a
   shared library. The linker's --wrap gives it this copy instead. */

#include <stdio.h>

extern FILE* realStandardError __asm__("__real_stderr");
__attribute__((visibility("hidden"))) FILE* wrappedStandardError __asm__("__wrap_stderr");

__attribute__((constructor)) static void copyStandardError(void) {
  wrappedStandardError = realStandardError;
}
