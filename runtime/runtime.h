/* What compiled pipelines call. It is plain C, and needs no start-up. */
#ifndef PLUMB_RUNTIME_H
#define PLUMB_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Replaced whole. The alignment is an argument, so compiler and allocator cannot drift apart. */
struct PlumbAllocator {
  void* (*allocate)(void* user, size_t size, size_t alignment);
  void (*free)(void* user, void* pointer);
  void* user;
};

/* A pipeline's first argument. All zeros gives the C library's allocator, silence and every core.
 */
struct PlumbContext {
  struct PlumbAllocator allocator;
  /* Told why a run fails; it may be called from several threads at once. */
  void (*report)(void* user, const char* message);
  void* user;
  int threads;
};

enum { PlumbFailed = 1 };

/* Reports and returns null on failure. */
void* plumbAllocate(const struct PlumbContext* context, int64_t size, int64_t alignment);
void plumbFree(const struct PlumbContext* context, void* pointer);

/* Reports `message`, with each `{}` showing the next of `count` int64_t arguments. */
void plumbRefuse(const struct PlumbContext* context, const char* message, int count, ...);

/* Runs `task` for each iteration in [begin, end), and stops early if one fails. */
int plumbParallelFor(const struct PlumbContext* context,
                     int (*task)(const struct PlumbContext*, int64_t iteration, void* closure),
                     int64_t begin, int64_t end, void* closure);

#ifdef __cplusplus
}
#endif

#endif
