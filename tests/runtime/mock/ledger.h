/* What the mock drivers share: a count of what is alive, and a way to make one call fail. */
#ifndef PLUMB_TESTS_LEDGER_H
#define PLUMB_TESTS_LEDGER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MostContexts = 4 };

struct Ledger {
  /* Calls that could have failed, and the one, counted from 1, that is to. */
  atomic_int calls, failAt;
  atomic_int alive;
  int copiesIn, copiesOut, launches;
  /* Of the latest launch. */
  size_t blocks[3], threads[3], sharedBytes;
  int buffersPassed;
  /* The calling thread's stack of CUDA contexts. */
  void* contexts[MostContexts];
  int contextCount;
  /* The bits of CL_DEVICE_SINGLE_FP_CONFIG that the OpenCL device does not have. */
  uint64_t lacksFloats;
};
extern struct Ledger ledger;

bool ledgerFails(void);
void* ledgerCreate(size_t bytes);
void ledgerDestroy(void* object);

/* A caller has broken the API's rules. */
#define EXPECT(condition) ((condition) ? (void)0 : ledgerBroken(#condition, __FILE__, __LINE__))
_Noreturn void ledgerBroken(const char* condition, const char* file, int line);

#endif
