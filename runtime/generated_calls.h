/* What compiled pipelines call, beyond the public functions. ir/abi.h names them for the compiler.
 */
#ifndef PLUMB_GENERATED_CALLS_H
#define PLUMB_GENERATED_CALLS_H

#include "plumb/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Reports and returns null on failure. */
void* plumbAllocate(const struct PlumbContext* context, int64_t size, int64_t alignment);
/* Fails if an allocation of about that many bytes is too large for its size to be worked out. */
int plumbCheckSize(const struct PlumbContext* context, double bytes);
void plumbFree(const struct PlumbContext* context, void* pointer);
/* Reports `message`, with each `{}` showing the next of `count` int64_t arguments. */
void plumbRefuse(const struct PlumbContext* context, const char* message, int count, ...);
/* Runs `task` for each iteration in [begin, end), and stops early if one fails. */
int plumbParallelFor(const struct PlumbContext* context,
                     int (*task)(const struct PlumbContext*, int64_t iteration, void* closure),
                     int64_t begin, int64_t end, void* closure);

/* Whether an argument is what the pipeline takes. If `dense`, it has origin 0 and no padding. */
int plumbCheckBuffer(const struct PlumbContext* context, const struct PlumbBuffer* buffer,
                     const char* name, int elementBytes, int rank, int dense);
struct PlumbArgument {
  const struct PlumbBuffer* buffer;
  const char* name;
  int64_t isWritten;
};
/* Fails if one that is written shares a byte with another. Each has passed plumbCheckBuffer. */
int plumbCheckOverlap(const struct PlumbContext* context, const struct PlumbArgument* arguments,
                      int count);
/* Fills in `buffer`. Returns its host storage, or `buffer` itself if it is to have none, or null.
 */
void* plumbAllocateBuffer(const struct PlumbContext* context, struct PlumbBuffer* buffer,
                          int64_t size, int64_t alignment, int onHost);
void plumbFreeBuffer(const struct PlumbContext* context, struct PlumbBuffer* buffer);

/* In the order of the IR's kinds of transfer. */
enum PlumbTransfer {
  PlumbToHost,
  PlumbToDevice,
  PlumbReserve,
  PlumbHostDirty,
  PlumbDeviceDirty,
  PlumbDeviceFree
};
int plumbTransfer(const struct PlumbContext* context, struct PlumbBuffer* buffer,
                  enum PlumbTransfer transfer, enum PlumbDeviceKind kind);

/* Runs a kernel of `program`, which is OpenCL C or PTX. Seven int64_t follow: the blocks and the
   threads along three axes, and the bytes of shared memory. Then, for each letter of `signature`,
   a `struct PlumbBuffer*` for `b` or a uint64_t for `w`. */
int plumbLaunch(const struct PlumbContext* context, enum PlumbDeviceKind kind, const char* program,
                const char* kernel, const char* signature, ...);

#ifdef __cplusplus
}
#endif

#endif
