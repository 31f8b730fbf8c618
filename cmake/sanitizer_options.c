/* LLVM's allocators poison memory in inline code that its uninstrumented libraries never undo. */
__attribute__((visibility("default"))) const char* __asan_default_options(void) {
  return "allow_user_poisoning=0";
}
