/* LLVM's allocators poison memory in inline code, which its uninstrumented libraries never undo. And
   LLVM gives a thread a stack for signals, which AddressSanitizer would take for its own, and unmap. */
__attribute__((visibility("default"))) const char* __asan_default_options(void) {
  return "allow_user_poisoning=0:use_sigaltstack=0";
}

/* PoCL never frees its compiler; the mock drivers count what Plumb leaves on a device. Z3 loses a
   few kilobytes in runs where it gives up on queries. */
__attribute__((visibility("default"))) const char* __lsan_default_suppressions(void) {
  return "leak:libpocl\nleak:libLLVM-15\nleak:libz3\n";
}

__attribute__((visibility("default"))) const char* __lsan_default_options(void) {
  return "print_suppressions=0";
}
