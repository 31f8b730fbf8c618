/* NVIDIA's driver API. It is declared here and loaded on first use, so building needs no CUDA. */
#include "runtime/device.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

typedef unsigned long long DevicePointer;

/* Beyond this, a kernel has to ask for its shared memory. */
enum { SharedBytesByDefault = 48 << 10, MaxDynamicSharedSizeAttribute = 8 };
enum { ThreadsPerBlock = 1024 };

#define FUNCTIONS(F)                                                                               \
  F(cuInit, (unsigned flags))                                                                      \
  F(cuGetErrorName, (int error, const char** name))                                                \
  F(cuDeviceGet, (int* device, int ordinal))                                                       \
  F(cuDevicePrimaryCtxRetain, (void** context, int device))                                        \
  F(cuDevicePrimaryCtxRelease_v2, (int device))                                                    \
  F(cuCtxPushCurrent_v2, (void* context))                                                          \
  F(cuCtxPopCurrent_v2, (void** context))                                                          \
  F(cuMemAlloc_v2, (DevicePointer * memory, size_t bytes))                                         \
  F(cuMemFree_v2, (DevicePointer memory))                                                          \
  F(cuMemcpyHtoD_v2, (DevicePointer to, const void* from, size_t bytes))                           \
  F(cuMemcpyDtoH_v2, (void* to, DevicePointer from, size_t bytes))                                 \
  F(cuModuleLoadData, (void** module, const void* image))                                          \
  F(cuModuleUnload, (void* module))                                                                \
  F(cuModuleGetFunction, (void** function, void* module, const char* name))                        \
  F(cuFuncSetAttribute, (void* function, int attribute, int value))                                \
  F(cuLaunchKernel, (void* function, unsigned gridX, unsigned gridY, unsigned gridZ,               \
                     unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,      \
                     void* stream, void** parameters, void** extra))
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a parameter list. */
#define MEMBER(name, parameters) int(*(name)) parameters;
#define NAME(name, parameters) #name,

struct Cuda {
  struct PlumbDevice base;
  struct {
    FUNCTIONS(MEMBER)
  } api;
  int device;
  void* context;
};

_Static_assert(sizeof(void*) == sizeof(DevicePointer), "device memory is kept in a pointer");

static int check(const struct PlumbContext* context, const struct Cuda* self, const char* what,
                 int status) {
  const char* name = NULL;
  if (status == 0) return 0;
  if (self->api.cuGetErrorName(status, &name) != 0) name = "an unknown error";
  return plumbFail(context, "CUDA failed to %s (%s)", what, name);
}

/* A thread has a stack of contexts. Each operation pushes ours and pops it again, so the caller's
   stays as it was. */
static int enter(const struct Cuda* self) { return self->api.cuCtxPushCurrent_v2(self->context); }

static int leave(const struct Cuda* self, int status) {
  void* ours = NULL;
  int popped = self->api.cuCtxPopCurrent_v2(&ours);
  return status != 0 ? status : popped;
}

static int allocate(const struct PlumbContext* context, struct PlumbDevice* device, size_t bytes,
                    void** memory) {
  const struct Cuda* self = (struct Cuda*)device;
  DevicePointer pointer = 0;
  int status = enter(self);
  if (status == 0) status = leave(self, self->api.cuMemAlloc_v2(&pointer, bytes));
  memcpy((void*)memory, &pointer, sizeof pointer);
  return check(context, self, "allocate", status);
}

static void release(struct PlumbDevice* device, void* memory) {
  const struct Cuda* self = (struct Cuda*)device;
  if (enter(self) == 0) leave(self, self->api.cuMemFree_v2((uintptr_t)memory));
}

static int copyIn(const struct PlumbContext* context, struct PlumbDevice* device, void* memory,
                  const void* from, size_t bytes) {
  const struct Cuda* self = (struct Cuda*)device;
  int status = enter(self);
  if (status == 0) status = leave(self, self->api.cuMemcpyHtoD_v2((uintptr_t)memory, from, bytes));
  return check(context, self, "copy to the device", status);
}

static int copyOut(const struct PlumbContext* context, struct PlumbDevice* device, void* memory,
                   size_t offset, void* to, size_t bytes) {
  const struct Cuda* self = (struct Cuda*)device;
  int status = enter(self);
  if (status == 0)
    status = leave(self, self->api.cuMemcpyDtoH_v2(to, (uintptr_t)memory + offset, bytes));
  return check(context, self, "copy to the host", status);
}

static int load(const struct PlumbContext* context, struct PlumbDevice* device, const char* text,
                void** program) {
  const struct Cuda* self = (struct Cuda*)device;
  int status = enter(self);
  if (status == 0) status = leave(self, self->api.cuModuleLoadData(program, text));
  return check(context, self, "load the kernels", status);
}

static void unload(struct PlumbDevice* device, void* program) {
  const struct Cuda* self = (struct Cuda*)device;
  if (enter(self) == 0) leave(self, self->api.cuModuleUnload(program));
}

/* The limits are the same for every compute capability. */
static int checkShape(const struct PlumbContext* context, const struct PlumbKernelLaunch* launch) {
  static const int64_t mostBlocks[] = {INT_MAX, 65535, 65535};
  static const int64_t mostThreads[] = {ThreadsPerBlock, ThreadsPerBlock, PlumbCudaThreadsInZ};
  for (int axis = 0; axis < 3; ++axis) {
    bool isOfBlocks = launch->blocks[axis] > mostBlocks[axis];
    if (isOfBlocks || launch->threads[axis] > mostThreads[axis])
      return plumbFail(
          context, "%s needs %lld %s along %c, and CUDA's limit is %lld; %s", launch->kernel,
          (long long)(isOfBlocks ? launch->blocks : launch->threads)[axis],
          isOfBlocks ? "blocks" : "threads", "xyz"[axis],
          (long long)(isOfBlocks ? mostBlocks : mostThreads)[axis],
          isOfBlocks ? "use larger tiles, or make that loop the innermost" : "use smaller tiles");
  }
  long long threads = launch->threads[0] * launch->threads[1] * launch->threads[2];
  if (threads > ThreadsPerBlock)
    return plumbFail(context, "%s needs %lld threads a block, and CUDA's limit is %d",
                     launch->kernel, threads, ThreadsPerBlock);
  if (launch->sharedBytes > INT_MAX)
    return plumbFail(context, "%s needs more shared memory than any device has", launch->kernel);
  return 0;
}

static int launchHere(const struct Cuda* self, void* program, struct PlumbKernelLaunch* launch) {
  void* parameters[PlumbMostKernelArguments];
  for (size_t i = 0; launch->signature[i] != '\0'; ++i) parameters[i] = &launch->arguments[i];
  void* kernel = NULL;
  int status = self->api.cuModuleGetFunction(&kernel, program, launch->kernel);
  if (status == 0 && launch->sharedBytes > SharedBytesByDefault)
    status = self->api.cuFuncSetAttribute(kernel, MaxDynamicSharedSizeAttribute,
                                          (int)launch->sharedBytes);
  if (status != 0) return status;
  const int64_t* grid = launch->blocks;
  const int64_t* block = launch->threads;
  return self->api.cuLaunchKernel(kernel, (unsigned)grid[0], (unsigned)grid[1], (unsigned)grid[2],
                                  (unsigned)block[0], (unsigned)block[1], (unsigned)block[2],
                                  (unsigned)launch->sharedBytes, NULL, parameters, NULL);
}

static int launch(const struct PlumbContext* context, struct PlumbDevice* device, void* program,
                  struct PlumbKernelLaunch* launch) {
  const struct Cuda* self = (struct Cuda*)device;
  if (checkShape(context, launch) != 0) return PlumbFailed;
  int status = enter(self);
  if (status == 0) status = leave(self, launchHere(self, program, launch));
  return check(context, self, "launch a kernel", status);
}

static void shut(struct PlumbDevice* device) {
  const struct Cuda* self = (struct Cuda*)device;
  self->api.cuDevicePrimaryCtxRelease_v2(self->device);
}

static int start(const struct PlumbContext* context, struct Cuda* self) {
  static const char* const names[] = {FUNCTIONS(NAME)};
  if (plumbLoadLibrary(context, "libcuda.so.1", names, sizeof names / sizeof *names, &self->api) !=
      0)
    return PlumbFailed;
  int status = self->api.cuInit(0);
  if (status == 0) status = self->api.cuDeviceGet(&self->device, 0);
  if (status == 0) status = self->api.cuDevicePrimaryCtxRetain(&self->context, self->device);
  return check(context, self, "find a device", status);
}

struct PlumbDevice* plumbOpenCuda(const struct PlumbContext* context) {
  struct Cuda* self = plumbAllocate(context, sizeof *self, _Alignof(struct Cuda));
  if (self == NULL) return NULL;
  *self =
      (struct Cuda){.base = {allocate, release, copyIn, copyOut, load, unload, launch, shut, NULL}};
  if (start(context, self) == 0) return &self->base;
  plumbFree(context, self);
  return NULL;
}
