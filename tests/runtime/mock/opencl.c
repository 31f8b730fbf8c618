/* Stands in for the OpenCL loader, so that any one call can be made to fail. It runs nothing. */
#include "ledger.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */

static cl_int status(void) { return ledgerFails() ? CL_OUT_OF_RESOURCES : CL_SUCCESS; }

static void* create(size_t bytes, cl_int* error) {
  *error = status();
  return *error == CL_SUCCESS ? ledgerCreate(bytes) : NULL;
}

static cl_int destroy(void* object) {
  ledgerDestroy(object);
  return CL_SUCCESS;
}

static cl_int copy(void* to, const void* from, size_t bytes, int* count) {
  if (ledgerFails()) return CL_OUT_OF_RESOURCES;
  ++*count;
  memcpy(to, from, bytes);
  return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  *platforms = (cl_platform_id)&ledger;
  *count = 1;
  return status();
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id* devices, cl_uint* count) {
  *devices = (cl_device_id)&ledger;
  return type == CL_DEVICE_TYPE_GPU ? CL_DEVICE_NOT_FOUND : status();
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* value,
                       size_t* size) {
  const cl_device_fp_config all =
      CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  EXPECT(room == sizeof(cl_ulong) &&
         (what == CL_DEVICE_LOCAL_MEM_SIZE || what == CL_DEVICE_SINGLE_FP_CONFIG));
  *(cl_ulong*)value = what == CL_DEVICE_LOCAL_MEM_SIZE ? 32 << 10 : all & ~ledger.lacksFloats;
  return status();
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* user,
                           cl_int* error) {
  return create(1, error);
}
cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* error) {
  return create(1, error);
}
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                      cl_int* error) {
  return create(bytes, error);
}
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* lengths, cl_int* error) {
  return create(1, error);
}
cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
  return create(1, error);
}

cl_int clReleaseContext(cl_context context) { return destroy(context); }
cl_int clReleaseCommandQueue(cl_command_queue queue) { return destroy(queue); }
cl_int clReleaseMemObject(cl_mem memory) { return destroy(memory); }
cl_int clReleaseProgram(cl_program program) { return destroy(program); }
cl_int clReleaseKernel(cl_kernel kernel) { return destroy(kernel); }

cl_int clFinish(cl_command_queue queue) { return CL_SUCCESS; }
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* user) {
  EXPECT((strstr(options, "-cl-fp32-correctly-rounded-divide-sqrt") != NULL) ==
         ((ledger.lacksFloats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0));
  return status();
}
cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what,
                             size_t room, void* value, size_t* size) {
  return CL_SUCCESS;
}
cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void* value) {
  return status();
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset,
                            size_t bytes, const void* from, cl_uint count, const cl_event* after,
                            cl_event* event) {
  return copy((char*)memory + offset, from, bytes, &ledger.copiesIn);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset,
                           size_t bytes, void* to, cl_uint count, const cl_event* after,
                           cl_event* event) {
  return copy(to, (char*)memory + offset, bytes, &ledger.copiesOut);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* after, cl_event* event) {
  ++ledger.launches;
  return status();
}

/* NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name) */
