/* What a program needs in order to call a compiled pipeline. Link libplumb_runtime.a, which is
   plain C and needs no start-up. A function that returns an int returns 0 on success; otherwise it
   has told the context's `report` why. */
#ifndef PLUMB_RUNTIME_H
#define PLUMB_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PlumbFailed = 1, PlumbMostDimensions = 8 };
enum PlumbDeviceKind { PlumbOpenCl, PlumbCuda, PlumbDeviceKinds };
enum PlumbDirty { PlumbClean, PlumbDirtyOnHost, PlumbDirtyOnDevice };

/* Replaced whole. The alignment is an argument, so compiler and allocator cannot drift apart. */
struct PlumbAllocator {
  void* (*allocate)(void* user, size_t size, size_t alignment);
  void (*free)(void* user, void* pointer);
  void* user;
};

struct PlumbDevice;

/* A pipeline's first argument. All zeros gives the C library's allocator, silence, every core and
   no device. One that has a device is for one call at a time. */
struct PlumbContext {
  struct PlumbAllocator allocator;
  /* Told why a call fails; it may be called from several threads at once. */
  void (*report)(void* user, const char* message);
  void* user;
  int threads;
  struct PlumbDevice* devices[PlumbDeviceKinds];
};

/* The stride is in elements, and is 1 in dimension 0. */
struct PlumbDimension {
  int64_t min, extent, stride;
};

/* Set the first four members, and zero the rest. After changing the elements of a buffer that has
   been on a device, set `dirty` to PlumbDirtyOnHost. */
struct PlumbBuffer {
  /* The element at the least coordinates. */
  void* host;
  int32_t elementBytes, rank;
  struct PlumbDimension dimensions[PlumbMostDimensions];
  enum PlumbDirty dirty;
  struct PlumbDevice* device;
  void* deviceMemory;
};

/* Opens the first device of that kind, a GPU if there is one, into `context->devices`. */
int plumbOpenDevice(struct PlumbContext* context, enum PlumbDeviceKind kind);
/* Free the buffers' device storage first. */
void plumbCloseDevices(struct PlumbContext* context);

/* A pipeline leaves each output where it computed it. This copies only if the device is dirty. */
int plumbCopyToHost(const struct PlumbContext* context, struct PlumbBuffer* buffer);
/* Makes storage on that device if need be, and copies only if it is behind. */
int plumbCopyToDevice(const struct PlumbContext* context, struct PlumbBuffer* buffer,
                      enum PlumbDeviceKind kind);
/* Frees the device storage that a pipeline gave the buffer, if any. It copies nothing. */
void plumbFreeOnDevice(const struct PlumbContext* context, struct PlumbBuffer* buffer);

#ifdef __cplusplus
}
#endif

#endif
