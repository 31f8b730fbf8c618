/* What is the same for every kind of device: opening, keeping programs loaded, and launching. */
#include "runtime/device.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <string.h>

/* Known by its text, since compiled code may be unloaded and another take its address. */
struct PlumbLoadedProgram {
  struct PlumbLoadedProgram* next;
  void* handle;
  char text[];
};

int plumbLoadLibrary(const struct PlumbContext* context, const char* library,
                     const char* const* names, size_t count, void* functions) {
  /* One that the process already has comes first, which is how tools such as oclgrind step in. */
  void* handle = dlopen(NULL, RTLD_NOW);
  /* It is never closed: drivers start threads and register handlers that outlive their use. */
  if (dlsym(handle, names[0]) == NULL) handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (handle == NULL) return plumbFail(context, "there is no such device here: %s", dlerror());
  for (size_t i = 0; i < count; ++i) {
    void* function = dlsym(handle, names[i]);
    if (function == NULL) return plumbFail(context, "%s has no %s", library, names[i]);
    memcpy((char*)functions + i * sizeof function, (const void*)&function, sizeof function);
  }
  return 0;
}

int plumbOpenDevice(struct PlumbContext* context, enum PlumbDeviceKind kind) {
  if (kind != PlumbOpenCl && kind != PlumbCuda)
    return plumbFail(context, "%d is no kind of device", (int)kind);
  if (context->devices[kind] == NULL)
    context->devices[kind] =
        kind == PlumbOpenCl ? plumbOpenOpenCl(context) : plumbOpenCuda(context);
  return context->devices[kind] == NULL ? PlumbFailed : 0;
}

void plumbCloseDevices(struct PlumbContext* context) {
  for (int kind = 0; kind < PlumbDeviceKinds; ++kind) {
    struct PlumbDevice* device = context->devices[kind];
    if (device == NULL) continue;
    while (device->programs != NULL) {
      struct PlumbLoadedProgram* program = device->programs;
      device->programs = program->next;
      device->unload(device, program->handle);
      plumbFree(context, program);
    }
    device->close(device);
    plumbFree(context, device);
    context->devices[kind] = NULL;
  }
}

struct PlumbDevice* plumbDeviceOf(const struct PlumbContext* context, enum PlumbDeviceKind kind) {
  if (context->devices[kind] == NULL)
    plumbFail(context, "no %s device is open; call plumbOpenDevice",
              kind == PlumbOpenCl ? "OpenCL" : "CUDA");
  return context->devices[kind];
}

static struct PlumbLoadedProgram* loaded(const struct PlumbContext* context,
                                         struct PlumbDevice* device, const char* text) {
  for (struct PlumbLoadedProgram* program = device->programs; program != NULL;
       program = program->next)
    if (strcmp(program->text, text) == 0) return program;
  size_t length = strlen(text) + 1;
  struct PlumbLoadedProgram* program = plumbAllocate(context, (int64_t)(sizeof *program + length),
                                                     _Alignof(struct PlumbLoadedProgram));
  if (program == NULL) return NULL;
  if (device->load(context, device, text, &program->handle) != 0) {
    plumbFree(context, program);
    return NULL;
  }
  memcpy(program->text, text, length);
  program->next = device->programs;
  device->programs = program;
  return program;
}

int plumbLaunch(const struct PlumbContext* context, enum PlumbDeviceKind kind, const char* program,
                const char* kernel, const char* signature, ...) {
  struct PlumbDevice* device = plumbDeviceOf(context, kind);
  if (device == NULL) return PlumbFailed;
  if (strlen(signature) > PlumbMostKernelArguments)
    return plumbFail(context, "%s takes more than %d arguments", kernel, PlumbMostKernelArguments);

  struct PlumbKernelLaunch launch = {.kernel = kernel, .signature = signature};
  int isEmpty = 0;
  int isAstray = 0;
  va_list rest;
  va_start(rest, signature);
  for (int i = 0; i < 6; ++i) {
    int64_t count = va_arg(rest, int64_t);
    (i < 3 ? launch.blocks : launch.threads)[i % 3] = count;
    isEmpty |= count <= 0;
  }
  launch.sharedBytes = va_arg(rest, int64_t);
  for (size_t i = 0; signature[i] != '\0'; ++i) {
    const struct PlumbBuffer* buffer =
        signature[i] == 'b' ? va_arg(rest, struct PlumbBuffer*) : NULL;
    if (buffer != NULL)
      launch.arguments[i].memory = buffer->deviceMemory;
    else
      launch.arguments[i].word = va_arg(rest, uint64_t);
    isAstray |= buffer != NULL && buffer->device != device;
  }
  va_end(rest);

  if (isEmpty) return 0;
  if (isAstray)
    return plumbFail(context, "%s is given a buffer that has no storage on its device", kernel);
  const struct PlumbLoadedProgram* found = loaded(context, device, program);
  return found == NULL ? PlumbFailed : device->launch(context, device, found->handle, &launch);
}
