/* Calls a pipeline that was compiled ahead of time. From the project's root:

     build/bin/plumb compile corpora/pipelines/blur.plumb --emit object -o blur.o
     build/bin/plumb compile corpora/pipelines/blur.plumb --emit header -o blur.h
     cc -I. -Iinclude examples/blur.c blur.o build/lib/libplumb_runtime.a -lm -pthread -ldl
     ./a.out

   For a GPU, add `--schedule gpu --target opencl` to the first line, and run `./a.out opencl`. */
#include "blur.h"

#include <stdio.h>
#include <string.h>

enum { Width = 64, Height = 48 };

static void report(void* user, const char* message) { fprintf(user, "blur: %s\n", message); }

int main(int argc, char** argv) {
  static uint8_t sharp[Height][Width];
  static uint8_t soft[Height][Width];
  sharp[20][30] = 180;
  struct PlumbBuffer in = {sharp, 1, 2, {{0, Width, 1}, {0, Height, Width}}};
  struct PlumbBuffer out = {soft, 1, 2, {{0, Width, 1}, {0, Height, Width}}};
  struct PlumbContext context = {.report = report, .user = stderr};

  int status =
      argc > 1 ? plumbOpenDevice(&context, strcmp(argv[1], "cuda") == 0 ? PlumbCuda : PlumbOpenCl)
               : 0;
  if (status == 0) status = blur(&context, &in, &out);
  if (status == 0) status = plumbCopyToHost(&context, &out);
  for (int x = 28; status == 0 && x <= 32; ++x) printf("%d%c", soft[20][x], x < 32 ? ' ' : '\n');

  plumbFreeOnDevice(&context, &in);
  plumbFreeOnDevice(&context, &out);
  plumbCloseDevices(&context);
  return status;
}
