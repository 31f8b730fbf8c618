/* What each kind of device provides. */
#ifndef PLUMB_DEVICE_H
#define PLUMB_DEVICE_H

#include "runtime/generated_calls.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PlumbMostKernelArguments = 500, PlumbCudaThreadsInZ = 64 };

/* Lines of an OpenCL program, which say what its kernels need of a device's 32-bit floats. */
#define PLUMB_NEEDS_DENORMALS "// Needs CL_FP_DENORM, CL_FP_INF_NAN and CL_FP_ROUND_TO_NEAREST."
#define PLUMB_NEEDS_EXACT_DIVISION "// Needs CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT."

struct PlumbKernelLaunch {
  const char* kernel;
  const char* signature;
  int64_t blocks[3], threads[3], sharedBytes;
  /* For each letter of the signature: device memory or a word. */
  union {
    void* memory;
    uint64_t word;
  } arguments[PlumbMostKernelArguments];
};

/* A kind's own structure starts with this. Copies are complete when they return, and come after
   the launches before them. */
struct PlumbDevice {
  int (*allocate)(const struct PlumbContext*, struct PlumbDevice*, size_t bytes, void** memory);
  void (*free)(struct PlumbDevice*, void* memory);
  int (*write)(const struct PlumbContext*, struct PlumbDevice*, void* memory, const void* from,
               size_t bytes);
  int (*read)(const struct PlumbContext*, struct PlumbDevice*, void* memory, size_t offset,
              void* to, size_t bytes);
  int (*load)(const struct PlumbContext*, struct PlumbDevice*, const char* text, void** program);
  void (*unload)(struct PlumbDevice*, void* program);
  int (*launch)(const struct PlumbContext*, struct PlumbDevice*, void* program,
                struct PlumbKernelLaunch*);
  /* Releases what it holds, but not the structure itself. */
  void (*close)(struct PlumbDevice*);
  struct PlumbLoadedProgram* programs;
};

/* Each returns storage from plumbAllocate, or null. */
struct PlumbDevice* plumbOpenOpenCl(const struct PlumbContext* context);
struct PlumbDevice* plumbOpenCuda(const struct PlumbContext* context);

/* Null, with a report, if none is open. */
struct PlumbDevice* plumbDeviceOf(const struct PlumbContext* context, enum PlumbDeviceKind kind);
/* Opens `library` and puts the address of each of the `count` names into `functions`. */
int plumbLoadLibrary(const struct PlumbContext* context, const char* library,
                     const char* const* names, size_t count, void* functions);
/* Reports, and returns PlumbFailed. */
__attribute__((format(printf, 2, 3))) int plumbFail(const struct PlumbContext* context,
                                                    const char* format, ...);

#ifdef __cplusplus
}
#endif

#endif
