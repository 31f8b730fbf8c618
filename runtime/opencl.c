/* OpenCL 1.2, through the ICD loader. It is loaded on first use, so programs run without it. */
#include "runtime/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define FUNCTIONS(F) \
  F(clGetPlatformIDs) F(clGetDeviceIDs) F(clGetDeviceInfo) F(clCreateContext) \
  F(clReleaseContext) F(clCreateCommandQueue) F(clReleaseCommandQueue) F(clFinish) \
  F(clCreateBuffer) F(clReleaseMemObject) F(clEnqueueWriteBuffer) F(clEnqueueReadBuffer) \
  F(clCreateProgramWithSource) F(clBuildProgram) F(clGetProgramBuildInfo) F(clReleaseProgram) \
  F(clCreateKernel) F(clSetKernelArg) F(clEnqueueNDRangeKernel) F(clReleaseKernel)
/* clang-format on */
#define MEMBER(name) __typeof__(name)*(name);
#define NAME(name) #name,

enum { MostPlatforms = 16, LongestLog = 1 << 16 };

struct OpenCl {
  struct PlumbDevice base;
  struct {
    FUNCTIONS(MEMBER)
  } api;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_ulong localBytes;
  cl_device_fp_config floats;
};

static int check(const struct PlumbContext* context, const char* what, cl_int status) {
  return status == CL_SUCCESS ? 0
                              : plumbFail(context, "OpenCL failed to %s (error %d)", what, status);
}

static int allocate(const struct PlumbContext* context, struct PlumbDevice* device, size_t bytes,
                    void** memory) {
  struct OpenCl* self = (struct OpenCl*)device;
  cl_int status = CL_SUCCESS;
  *memory = self->api.clCreateBuffer(self->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
  return check(context, "allocate", status);
}

static void release(struct PlumbDevice* device, void* memory) {
  ((struct OpenCl*)device)->api.clReleaseMemObject(memory);
}

static int copyIn(const struct PlumbContext* context, struct PlumbDevice* device, void* memory,
                  const void* from, size_t bytes) {
  struct OpenCl* self = (struct OpenCl*)device;
  return check(
      context, "copy to the device",
      self->api.clEnqueueWriteBuffer(self->queue, memory, CL_TRUE, 0, bytes, from, 0, NULL, NULL));
}

static int copyOut(const struct PlumbContext* context, struct PlumbDevice* device, void* memory,
                   size_t offset, void* to, size_t bytes) {
  struct OpenCl* self = (struct OpenCl*)device;
  return check(context, "copy to the host",
               self->api.clEnqueueReadBuffer(self->queue, memory, CL_TRUE, offset, bytes, to, 0,
                                             NULL, NULL));
}

static void unload(struct PlumbDevice* device, void* program) {
  ((struct OpenCl*)device)->api.clReleaseProgram(program);
}

/* What the device lacks to compute this program's floats as they were proved; or null. */
static const char* missingFor(const struct OpenCl* self, const char* text) {
  const cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
  if ((self->floats & ieee) != ieee && strstr(text, PLUMB_NEEDS_DENORMALS) != NULL)
    return (self->floats & CL_FP_DENORM) == 0 ? "denormal floats" : "IEEE 754 floats";
  if ((self->floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0 &&
      strstr(text, PLUMB_NEEDS_EXACT_DIVISION) != NULL)
    return "correctly rounded division and square roots";
  return NULL;
}

static int load(const struct PlumbContext* context, struct PlumbDevice* device, const char* text,
                void** program) {
  struct OpenCl* self = (struct OpenCl*)device;
  const char* missing = missingFor(self, text);
  const char* isAllowed = getenv("PLUMB_INEXACT_FLOATS");
  if (missing != NULL && (isAllowed == NULL || strcmp(isAllowed, "1") != 0))
    return plumbFail(
        context,
        "the OpenCL device has no %s, so its results could differ from those that were "
        "proved; set PLUMB_INEXACT_FLOATS=1 to run anyway",
        missing);
  cl_int status = CL_SUCCESS;
  *program = self->api.clCreateProgramWithSource(self->context, 1, &text, NULL, &status);
  if (check(context, "take the kernels", status) != 0) return PlumbFailed;
  /* A device that lacks it fails to build anything with the flag. */
  const char* options = (self->floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0
                            ? "-w -cl-fp32-correctly-rounded-divide-sqrt"
                            : "-w";
  status = self->api.clBuildProgram(*program, 1, &self->device, options, NULL, NULL);
  if (status == CL_SUCCESS) return 0;
  char log[LongestLog] = "";
  self->api.clGetProgramBuildInfo(*program, self->device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log,
                                  NULL);
  unload(device, *program);
  return plumbFail(context, "OpenCL failed to build the kernels (error %d)\n%s", status, log);
}

static int launch(const struct PlumbContext* context, struct PlumbDevice* device, void* program,
                  struct PlumbKernelLaunch* launch) {
  struct OpenCl* self = (struct OpenCl*)device;
  /* Not every implementation checks this. */
  if ((cl_ulong)launch->sharedBytes > self->localBytes)
    return plumbFail(context, "%s needs %lld bytes of shared memory, and the device has %llu",
                     launch->kernel, (long long)launch->sharedBytes,
                     (unsigned long long)self->localBytes);
  cl_int status = CL_SUCCESS;
  cl_kernel kernel = self->api.clCreateKernel(program, launch->kernel, &status);
  if (check(context, "find a kernel", status) != 0) return PlumbFailed;

  cl_uint i = 0;
  for (; launch->signature[i] != '\0' && status == CL_SUCCESS; ++i)
    status = self->api.clSetKernelArg(
        kernel, i, launch->signature[i] == 'b' ? sizeof(cl_mem) : sizeof(cl_ulong),
        &launch->arguments[i]);
  if (status == CL_SUCCESS)
    status = self->api.clSetKernelArg(
        kernel, i, launch->sharedBytes > 0 ? (size_t)launch->sharedBytes : sizeof(cl_ulong), NULL);
  size_t local[3];
  size_t global[3];
  for (int axis = 0; axis < 3; ++axis) {
    local[axis] = (size_t)launch->threads[axis];
    global[axis] = local[axis] * (size_t)launch->blocks[axis];
  }
  if (status == CL_SUCCESS)
    status = self->api.clEnqueueNDRangeKernel(self->queue, kernel, 3, NULL, global, local, 0, NULL,
                                              NULL);
  self->api.clReleaseKernel(kernel);
  return status == CL_SUCCESS
             ? 0
             : plumbFail(context,
                         "OpenCL failed to launch %s with %zux%zux%zu threads a block (error %d)",
                         launch->kernel, local[0], local[1], local[2], status);
}

static void shut(struct PlumbDevice* device) {
  struct OpenCl* self = (struct OpenCl*)device;
  if (self->queue != NULL) {
    self->api.clFinish(self->queue);
    self->api.clReleaseCommandQueue(self->queue);
  }
  if (self->context != NULL) self->api.clReleaseContext(self->context);
}

static int chooseDevice(const struct PlumbContext* context, struct OpenCl* self) {
  cl_platform_id platforms[MostPlatforms];
  cl_uint count = 0;
  if (self->api.clGetPlatformIDs(MostPlatforms, platforms, &count) != CL_SUCCESS) count = 0;
  const cl_device_type wanted[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ALL};
  for (size_t type = 0; type < 2; ++type)
    for (cl_uint i = 0; i < count && i < MostPlatforms; ++i)
      if (self->api.clGetDeviceIDs(platforms[i], wanted[type], 1, &self->device, NULL) ==
          CL_SUCCESS)
        return 0;
  return plumbFail(context, "there is no such device here: OpenCL lists none");
}

static int start(const struct PlumbContext* context, struct OpenCl* self) {
  static const char* const names[] = {FUNCTIONS(NAME)};
  if (plumbLoadLibrary(context, "libOpenCL.so.1", names, sizeof names / sizeof *names,
                       &self->api) != 0 ||
      chooseDevice(context, self) != 0)
    return PlumbFailed;
  cl_int status = self->api.clGetDeviceInfo(self->device, CL_DEVICE_LOCAL_MEM_SIZE,
                                            sizeof self->localBytes, &self->localBytes, NULL);
  if (status == CL_SUCCESS)
    status = self->api.clGetDeviceInfo(self->device, CL_DEVICE_SINGLE_FP_CONFIG,
                                       sizeof self->floats, &self->floats, NULL);
  if (status == CL_SUCCESS)
    self->context = self->api.clCreateContext(NULL, 1, &self->device, NULL, NULL, &status);
  if (status == CL_SUCCESS)
    self->queue = self->api.clCreateCommandQueue(self->context, self->device, 0, &status);
  return check(context, "open the device", status);
}

struct PlumbDevice* plumbOpenOpenCl(const struct PlumbContext* context) {
  struct OpenCl* self = plumbAllocate(context, sizeof *self, _Alignof(struct OpenCl));
  if (self == NULL) return NULL;
  *self = (struct OpenCl){
      .base = {allocate, release, copyIn, copyOut, load, unload, launch, shut, NULL}};
  if (start(context, self) == 0) return &self->base;
  shut(&self->base);
  plumbFree(context, self);
  return NULL;
}
