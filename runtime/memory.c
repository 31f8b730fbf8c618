#include "runtime/device.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HugePage = 2 << 20 };

static void* systemAllocate(size_t size, size_t alignment) {
  void* pointer = NULL;
  if (posix_memalign(&pointer, alignment < sizeof pointer ? sizeof pointer : alignment, size) != 0)
    return NULL;
#ifdef MADV_HUGEPAGE
  /* Faulting a large buffer in by small pages takes as long as filling it. */
  size_t skipped = -(uintptr_t)pointer % HugePage;
  if (size >= skipped + HugePage)
    madvise((char*)pointer + skipped, (size - skipped) / HugePage * HugePage, MADV_HUGEPAGE);
#endif
  return pointer;
}

void* plumbAllocate(const struct PlumbContext* context, int64_t size, int64_t alignment) {
  const struct PlumbAllocator* allocator = &context->allocator;
  /* Null means failure, so an empty allocation takes a byte. */
  size_t bytes = size == 0 ? 1 : (size_t)size;
  if (allocator->allocate != NULL && allocator->free == NULL) {
    plumbFail(context, "the allocator has no function that frees");
    return NULL;
  }
  void* pointer = allocator->allocate
                      ? allocator->allocate(allocator->user, bytes, (size_t)alignment)
                      : systemAllocate(bytes, (size_t)alignment);
  if (pointer == NULL) {
    plumbRefuse(context, "cannot allocate {} bytes", 1, size);
  } else if ((uintptr_t)pointer % (uintptr_t)alignment != 0) {
    plumbFree(context, pointer);
    plumbRefuse(context, "the allocator ignored an alignment of {}", 1, alignment);
    return NULL;
  }
  return pointer;
}

int plumbCheckSize(const struct PlumbContext* context, double bytes) {
  return bytes < 0x1p48 ? 0 : plumbFail(context, "cannot allocate %.3g bytes", bytes);
}

void plumbFree(const struct PlumbContext* context, void* pointer) {
  if (context->allocator.allocate)
    context->allocator.free(context->allocator.user, pointer);
  else
    free(pointer);
}
