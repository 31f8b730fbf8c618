#include "ledger.h"

#include <stdio.h>
#include <stdlib.h>

struct Ledger ledger;

bool ledgerFails(void) { return ++ledger.calls == ledger.failAt; }

void* ledgerCreate(size_t bytes) {
  ++ledger.alive;
  return calloc(1, bytes);
}

void ledgerDestroy(void* object) {
  EXPECT(object != NULL);
  --ledger.alive;
  free(object);
}

_Noreturn void ledgerBroken(const char* condition, const char* file, int line) {
  fprintf(stderr, "%s:%d: expected %s (failing call %d)\n", file, line, condition, ledger.failAt);
  abort();
}
