/* Stands in for NVIDIA's driver, and holds its caller to the documented rules. Device memory is
   heap memory, so AddressSanitizer sees a bad copy. It checks launches, but does not run PTX. */
#include "ledger.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NoDevice = 100,
  InvalidPtx = 218,
  NotFound = 500,
  LaunchOutOfResources = 701,
  LaunchFailed = 719,
  MostBlocks = 64
};
/* Of compute capability 7.5. */
enum { RegistersPerBlock = 64 << 10, RegistersPerThread = 255, SharedBytesPerBlock = 64 << 10 };
typedef unsigned long long DevicePointer;

static bool initialised;
static void* primary;
static void* blocks[MostBlocks];
static int sharedLimit = 48 << 10;

static void expectContext(void) {
  EXPECT(primary != NULL && ledger.contextCount > 0 &&
         ledger.contexts[ledger.contextCount - 1] == primary);
}

static void** blockAt(DevicePointer address) {
  for (int i = 0; i < MostBlocks; ++i)
    if ((uintptr_t)blocks[i] == address) return &blocks[i];
  return NULL;
}

/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
static void* onHost(DevicePointer address) { return (void*)(uintptr_t)address; }

int cuInit(unsigned flags) {
  EXPECT(flags == 0);
  initialised = !ledgerFails();
  return initialised ? Success : NoDevice;
}

int cuGetErrorName(int error, const char** name) {
  *name = error == OutOfMemory ? "CUDA_ERROR_OUT_OF_MEMORY" : NULL;
  return *name != NULL ? Success : InvalidValue;
}

int cuDeviceGet(int* device, int ordinal) {
  EXPECT(initialised && ordinal == 0);
  *device = 7;
  return ledgerFails() ? InvalidValue : Success;
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
  EXPECT(initialised && device == 7 && primary == NULL);
  if (ledgerFails()) return OutOfMemory;
  *context = primary = ledgerCreate(1);
  return Success;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
  EXPECT(device == 7);
  ledgerDestroy(primary);
  primary = NULL;
  return Success;
}

/* It fails only for a context that is not valid. */
int cuCtxPushCurrent_v2(void* context) {
  EXPECT(context == primary && ledger.contextCount < MostContexts);
  ledger.contexts[ledger.contextCount++] = context;
  return Success;
}

int cuCtxPopCurrent_v2(void** context) {
  expectContext();
  *context = ledger.contexts[--ledger.contextCount];
  return Success;
}

int cuMemAlloc_v2(DevicePointer* memory, size_t bytes) {
  expectContext();
  EXPECT(bytes > 0);
  if (ledgerFails()) return OutOfMemory;
  void** unused = blockAt(0);
  *unused = ledgerCreate(bytes);
  *memory = (uintptr_t)*unused;
  return Success;
}

int cuMemFree_v2(DevicePointer memory) {
  expectContext();
  EXPECT(memory != 0 && blockAt(memory) != NULL);
  ledgerDestroy(onHost(memory));
  *blockAt(memory) = NULL;
  return Success;
}

int cuMemcpyHtoD_v2(DevicePointer to, const void* from, size_t bytes) {
  expectContext();
  if (ledgerFails()) return InvalidValue;
  ++ledger.copiesIn;
  memcpy(onHost(to), from, bytes);
  return Success;
}

int cuMemcpyDtoH_v2(void* to, DevicePointer from, size_t bytes) {
  expectContext();
  if (ledgerFails()) return LaunchFailed;
  ++ledger.copiesOut;
  memcpy(to, onHost(from), bytes);
  return Success;
}

int cuModuleLoadData(void** module, const void* image) {
  expectContext();
  if (ledgerFails() || strstr(image, ".version") == NULL ||
      strstr(image, ".address_size 64") == NULL)
    return InvalidPtx;
  *module = memcpy(ledgerCreate(strlen(image) + 1), image, strlen(image) + 1);
  return Success;
}

int cuModuleUnload(void* module) {
  expectContext();
  ledgerDestroy(module);
  return Success;
}

/* A function is known by where its declaration stands in the module's text. */
int cuModuleGetFunction(void** function, void* module, const char* name) {
  expectContext();
  char declaration[256];
  snprintf(declaration, sizeof declaration, ".visible .entry %s(", name);
  *function = strstr(module, declaration);
  return ledgerFails() || *function == NULL ? NotFound : Success;
}

int cuFuncSetAttribute(void* function, int attribute, int value) {
  EXPECT(function != NULL && attribute == 8);
  if (ledgerFails() || value > SharedBytesPerBlock) return InvalidValue;
  sharedLimit = value;
  return Success;
}

/* A kernel that does not say may have been given all the registers that a thread can have. */
static unsigned long mostThreadsOf(const char* function) {
  const char* bound = strstr(function, ".maxntid");
  return bound != NULL && bound < strchr(function, '{')
             ? strtoul(bound + strlen(".maxntid"), NULL, 10)
             : RegistersPerBlock / RegistersPerThread;
}

int cuLaunchKernel(void* function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, void* stream,
                   void** parameters, void** extra) {
  expectContext();
  EXPECT(stream == NULL && extra == NULL && gridX > 0 && gridY > 0 && gridZ > 0);
  EXPECT(gridX <= INT32_MAX && gridY <= 65535 && gridZ <= 65535);
  unsigned threads = blockX * blockY * blockZ;
  EXPECT(blockX <= 1024 && blockY <= 1024 && blockZ <= 64 && threads > 0 && threads <= 1024);
  if (ledgerFails() || sharedBytes > (unsigned)sharedLimit) return InvalidValue;
  if (threads > mostThreadsOf(function)) return LaunchOutOfResources;
  ledger.buffersPassed = 0;
  const char* end = strchr(function, ')');
  for (const char* at = strstr(function, ".param"); at != NULL && at < end;
       at = strstr(at + 1, ".param")) {
    bool isPointer = strncmp(at, ".param .u64 .ptr", 16) == 0;
    EXPECT(strncmp(at, ".param .u64", 11) == 0);
    DevicePointer value = 0;
    memcpy(&value, *parameters++, sizeof value);
    EXPECT(!isPointer || (value != 0 && blockAt(value) != NULL));
    ledger.buffersPassed += isPointer;
  }
  ++ledger.launches;
  memcpy(ledger.blocks, (size_t[]){gridX, gridY, gridZ}, sizeof ledger.blocks);
  memcpy(ledger.threads, (size_t[]){blockX, blockY, blockZ}, sizeof ledger.threads);
  ledger.sharedBytes = sharedBytes;
  return Success;
}
