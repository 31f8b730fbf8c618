/* Runs pipelines that were compiled ahead of time against the mock drivers, under AddressSanitizer.
   The argument names a scenario; runtime_test.cpp runs each. */
#include "mock/ledger.h"
#include "plumb/runtime.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int Filter(const struct PlumbContext*, struct PlumbBuffer*, struct PlumbBuffer*);
typedef int FilterWithGain(const struct PlumbContext*, struct PlumbBuffer*, float,
                           struct PlumbBuffer*);
Filter blurCuda, blurOpenCl, pyramidCuda, pyramidCpu, largeBlocks, blockPerRow, threadPerRow;
FilterWithGain edgesCuda, edgesOpenCl;

enum { Width = 40, Height = 36, Stride = 44, Gap = 0xAB };
static uint8_t pixels[Height][Width];
static float results[Height][Stride];
static struct PlumbContext context;
static struct PlumbBuffer in, out;
static atomic_int reports;
static char firstReport[256];
static bool misaligns;
static uint64_t lacksFloats;

/* The pointer that malloc gave stands just before the one that is handed out. */
static void* allocate(void* user, size_t size, size_t alignment) {
  (void)user;
  bool fails = ledgerFails();
  if (fails && !misaligns) return NULL;
  char* block = ledgerCreate(size + alignment + sizeof block + 1);
  char* pointer = block + sizeof block;
  pointer += (alignment - (uintptr_t)pointer % alignment) % alignment + (fails ? 1 : 0);
  memcpy(pointer - sizeof block, (void*)&block, sizeof block);
  return pointer;
}

static void release(void* user, void* pointer) {
  (void)user;
  void* block = NULL;
  memcpy((void*)&block, (char*)pointer - sizeof block, sizeof block);
  ledgerDestroy(block);
}

static void report(void* user, const char* message) {
  (void)user;
  EXPECT(strlen(message) > 10);
  if (++reports == 1) snprintf(firstReport, sizeof firstReport, "%s", message);
}

static int start(int outputBytes, int stride, int failAt) {
  ledger = (struct Ledger){
      .failAt = failAt, .contexts = {&context}, .contextCount = 1, .lacksFloats = lacksFloats};
  reports = 0;
  context =
      (struct PlumbContext){.allocator = {allocate, release, NULL}, .report = report, .threads = 3};
  in = (struct PlumbBuffer){pixels, 1, 2, {{0, Width, 1}, {0, Height, Width}}};
  out = (struct PlumbBuffer){results, outputBytes, 2, {{0, Width, 1}, {0, Height, stride}}};
  return plumbOpenDevice(&context, PlumbOpenCl) != 0 || plumbOpenDevice(&context, PlumbCuda) != 0;
}

static void finish(void) {
  plumbFreeOnDevice(&context, &in);
  plumbFreeOnDevice(&context, &out);
  plumbCloseDevices(&context);
  EXPECT(ledger.alive == 0);
  /* The caller has a CUDA context of its own, which must still be current. */
  EXPECT(ledger.contextCount == 1 && ledger.contexts[0] == &context);
}

static int runPipeline(int which) {
  if (which < 2) return (which == 0 ? edgesOpenCl : edgesCuda)(&context, &in, 2, &out);
  return (which == 2 ? pyramidCuda : pyramidCpu)(&context, &in, &out);
}

static void failEachCall(void) {
  int failures = 0;
  for (int which = 0; which < 4; ++which)
    for (int n = 1, wasReached = 1; wasReached; ++n) {
      bool failed = start(which < 2 ? 4 : 2, Width, n) != 0 || runPipeline(which) != 0 ||
                    plumbCopyToHost(&context, &out) != 0;
      wasReached = ledger.calls >= n;
      EXPECT(failed == wasReached && (reports > 0) == failed);
      failures += failed;
      finish();
    }
  EXPECT(failures > 100);
  printf("%d failures\n", failures);
}

static void expectCopies(int in, int out) {
  EXPECT(ledger.copiesIn == in && ledger.copiesOut == out);
}

static void countCopies(void) {
  EXPECT(start(2, Width, 0) == 0 && pyramidCuda(&context, &in, &out) == 0 && ledger.launches == 3);
  expectCopies(1, 0);
  EXPECT(pyramidCuda(&context, &in, &out) == 0 && plumbCopyToHost(&context, &out) == 0 &&
         plumbCopyToHost(&context, &out) == 0);
  expectCopies(1, 1);
  in.dirty = out.dirty = PlumbDirtyOnHost;
  EXPECT(pyramidCuda(&context, &in, &out) == 0);
  expectCopies(2, 1);
  finish();
}

static void moveBetweenDevices(void) {
  EXPECT(start(1, Width, 0) == 0 && blurOpenCl(&context, &in, &out) == 0);
  expectCopies(1, 0);
  /* The first result, still on its device, is the second input. */
  EXPECT(blurCuda(&context, &out, &in) == 0);
  expectCopies(2, 1);
  EXPECT(out.device == context.devices[PlumbCuda] && out.dirty == PlumbClean &&
         in.dirty == PlumbDirtyOnDevice);
  finish();
}

static void checkLaunch(void) {
  memset(results, Gap, sizeof results);
  EXPECT(start(1, Stride, 0) == 0 && blurCuda(&context, &in, &out) == 0 &&
         plumbCopyToHost(&context, &out) == 0);
  EXPECT(ledger.blocks[0] == 3 && ledger.blocks[1] == 5 && ledger.blocks[2] == 1 &&
         ledger.threads[0] == 16 && ledger.threads[1] == 10 && ledger.threads[2] == 1);
  EXPECT(ledger.sharedBytes == 320 && ledger.buffersPassed == 2);
  const uint8_t* bytes = (uint8_t*)results;
  EXPECT(bytes[Width - 1] == 0 && bytes[Width] == Gap && bytes[Stride] == 0);
  finish();
}

static void passBadArguments(void) {
  EXPECT(start(4, Width, 0) == 0 && blurCuda(&context, &in, &out) != 0 &&
         blurCuda(&context, NULL, &out) != 0);
  out.elementBytes = 1;
  out.dimensions[0].stride = 2;
  EXPECT(blurCuda(&context, &in, &out) != 0);
  out.dimensions[0].stride = 1;
  struct PlumbBuffer inPlace = out;
  inPlace.host = in.host;
  EXPECT(blurCuda(&context, &in, &inPlace) != 0 && reports == 4);
  plumbCloseDevices(&context);
  EXPECT(blurCuda(&context, &in, &out) != 0 && reports == 5);
  finish();
}

static void launchLargeBlocks(void) {
  EXPECT(start(1, Width, 0) == 0 && largeBlocks(&context, &in, &out) == 0);
  EXPECT(ledger.threads[0] * ledger.threads[1] == 1024);
  finish();
}

/* Runs it on one column. It is refused with `message`, unless that is null. */
static void runOnRows(Filter* filter, int rows, const char* message) {
  static uint8_t column[1 << 16];
  EXPECT(start(1, 1, 0) == 0);
  out = (struct PlumbBuffer){column, 1, 2, {{0, 1, 1}, {0, rows, 1}}};
  EXPECT((filter(&context, &in, &out) == 0) == (message == NULL));
  EXPECT(message == NULL ? ledger.launches == 1
                         : ledger.launches == 0 && strstr(firstReport, message));
  finish();
}

static void passLaunchLimits(void) {
  runOnRows(blockPerRow, 65535, NULL);
  runOnRows(blockPerRow, 65536, "65536 blocks along y, and CUDA's limit is 65535");
  runOnRows(threadPerRow, 64, NULL);
  runOnRows(threadPerRow, 65, "65 threads along z, and CUDA's limit is 64");
}

static void runWithout(uint64_t floats, const char* message) {
  lacksFloats = floats;
  EXPECT(start(1, Width, 0) == 0 && blurOpenCl(&context, &in, &out) == 0);
  finish();
  EXPECT(start(4, Width, 0) == 0 && edgesOpenCl(&context, &in, 2, &out) != 0 &&
         ledger.launches == 0 && strstr(firstReport, message) != NULL);
  setenv("PLUMB_INEXACT_FLOATS", "1", 1);
  EXPECT(edgesOpenCl(&context, &in, 2, &out) == 0);
  unsetenv("PLUMB_INEXACT_FLOATS");
  finish();
}

static void lackFloats(void) {
  runWithout(CL_FP_DENORM, "no denormal floats");
  runWithout(CL_FP_INF_NAN, "no IEEE 754 floats");
  runWithout(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, "no correctly rounded division");
}

int main(int argc, char** argv) {
  const char* name = argc > 1 ? argv[1] : "";
  misaligns = strcmp(name, "misaligned") == 0;
  if (misaligns || strcmp(name, "failing") == 0)
    failEachCall();
  else if (strcmp(name, "copies") == 0)
    countCopies();
  else if (strcmp(name, "two-devices") == 0)
    moveBetweenDevices();
  else if (strcmp(name, "launch") == 0)
    checkLaunch();
  else if (strcmp(name, "bad-arguments") == 0)
    passBadArguments();
  else if (strcmp(name, "large-blocks") == 0)
    launchLargeBlocks();
  else if (strcmp(name, "launch-limits") == 0)
    passLaunchLimits();
  else if (strcmp(name, "weak-floats") == 0)
    lackFloats();
  else
    return 2;
  return 0;
}
