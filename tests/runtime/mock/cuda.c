/* Stands in for NVIDIA's driver, and holds its caller to the documented rules. Device memory is
   heap memory, so AddressSanitizer sees a bad copy. It checks launches, but does not run PTX. */
#include "ledger.h"

#include <stdio.h>
#include <string.h>

enum {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  NoDevice = 100,
  InvalidPtx = 218,
  NotFound = 500,
  LaunchFailed = 719,
  MostBlocks = 64
};
typedef unsigned long long DevicePointer;

static bool initialised;
static void* primary;
static _Thread_local void* current;
static void* blocks[MostBlocks];
static int sharedLimit = 48 << 10;

static void expectContext(void) { EXPECT(primary != NULL && current == primary); }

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
  primary = current = NULL;
  return Success;
}

int cuCtxSetCurrent(void* context) {
  EXPECT(context == primary);
  if (current != context && ledgerFails()) return InvalidValue;
  current = context;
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
  sharedLimit = value;
  return ledgerFails() ? InvalidValue : Success;
}

int cuLaunchKernel(void* function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                   unsigned blockY, unsigned blockZ, unsigned sharedBytes, void* stream,
                   void** parameters, void** extra) {
  expectContext();
  EXPECT(stream == NULL && extra == NULL && gridX * gridY * gridZ > 0 &&
         blockX * blockY * blockZ > 0);
  if (ledgerFails() || blockX * blockY * blockZ > 1024 || blockZ > 64 || gridY > 65535 ||
      gridZ > 65535 || sharedBytes > (unsigned)sharedLimit)
    return InvalidValue;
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
