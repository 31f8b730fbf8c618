#include "runtime/device.h"

#include <inttypes.h>

enum { LargestCoordinate = 1 << 29 };

int plumbCheckBuffer(const struct PlumbContext* context, const struct PlumbBuffer* buffer,
                     const char* name, int elementBytes, int rank, int dense) {
  if (buffer == NULL || buffer->host == NULL) return plumbFail(context, "'%s' is null", name);
  if (buffer->elementBytes != elementBytes || buffer->rank != rank)
    return plumbFail(context,
                     "'%s' must have %d dimensions and elements of %d bytes, not %d and %d", name,
                     rank, elementBytes, buffer->rank, buffer->elementBytes);
  if ((uintptr_t)buffer->host % (uintptr_t)elementBytes != 0)
    return plumbFail(context, "'%s' is not aligned to its elements", name);
  if (buffer->dirty == PlumbDirtyOnDevice && buffer->device == NULL)
    return plumbFail(context, "'%s' is dirty on a device, but has no storage on one", name);
  uint64_t packed = 1;
  for (int d = 0; d < rank; ++d) {
    const struct PlumbDimension* dimension = &buffer->dimensions[d];
    if (dimension->min < -LargestCoordinate || dimension->min > LargestCoordinate ||
        dimension->extent < 0 || dimension->extent > LargestCoordinate)
      return plumbFail(context, "dimension %d of '%s' has an origin or an extent out of range", d,
                       name);
    if (((d == 0 || dense) && (uint64_t)dimension->stride != packed) ||
        (dense && dimension->min != 0))
      return plumbFail(context, "dimension %d of '%s' must have stride %" PRIu64 "%s", d, name,
                       packed, dense ? " and origin 0" : "");
    packed *= (uint64_t)dimension->extent;
  }
  return 0;
}

void* plumbAllocateBuffer(const struct PlumbContext* context, struct PlumbBuffer* buffer,
                          int64_t size, int64_t alignment, int onHost) {
  *buffer = (struct PlumbBuffer){.elementBytes = 1, .rank = 1, .dimensions = {{0, size, 1}}};
  if (!onHost) return buffer;
  buffer->host = plumbAllocate(context, size, alignment);
  return buffer->host;
}

void plumbFreeBuffer(const struct PlumbContext* context, struct PlumbBuffer* buffer) {
  plumbFreeOnDevice(context, buffer);
  if (buffer->host != NULL) plumbFree(context, buffer->host);
}

/* From the first element to the end of the last. A device keeps the host's layout, gaps and all. */
static int64_t spanOf(const struct PlumbBuffer* buffer) {
  int64_t last = 0;
  for (int d = 0; d < buffer->rank; ++d) {
    if (buffer->dimensions[d].extent == 0) return 0;
    last += (buffer->dimensions[d].extent - 1) * buffer->dimensions[d].stride;
  }
  return (last + 1) * buffer->elementBytes;
}

/* The gaps between rows are not the buffer's, so they are left alone. */
static int fetch(const struct PlumbContext* context, const struct PlumbBuffer* buffer, int rank,
                 int64_t offset) {
  int64_t packed = 1;
  int isPacked = 1;
  for (int d = 0; d < rank; ++d) {
    isPacked &= buffer->dimensions[d].stride == packed || buffer->dimensions[d].extent == 1;
    packed *= buffer->dimensions[d].extent;
  }
  size_t start = (size_t)(offset * buffer->elementBytes);
  if (packed == 0) return 0;
  if (isPacked)
    return buffer->device->read(context, buffer->device, buffer->deviceMemory, start,
                                (char*)buffer->host + start,
                                (size_t)(packed * buffer->elementBytes));
  const struct PlumbDimension* outermost = &buffer->dimensions[rank - 1];
  for (int64_t i = 0; i < outermost->extent; ++i)
    if (fetch(context, buffer, rank - 1, offset + i * outermost->stride) != 0) return PlumbFailed;
  return 0;
}

int plumbCopyToHost(const struct PlumbContext* context, struct PlumbBuffer* buffer) {
  if (buffer->dirty != PlumbDirtyOnDevice) return 0;
  if (buffer->host == NULL || buffer->device == NULL)
    return plumbFail(context, "a buffer is copied to the host, but lacks storage on one side");
  if (fetch(context, buffer, buffer->rank, 0) != 0) return PlumbFailed;
  buffer->dirty = PlumbClean;
  return 0;
}

void plumbFreeOnDevice(const struct PlumbContext* context, struct PlumbBuffer* buffer) {
  (void)context;
  if (buffer->device != NULL) buffer->device->free(buffer->device, buffer->deviceMemory);
  buffer->device = NULL;
  buffer->deviceMemory = NULL;
  buffer->dirty = PlumbClean;
}

static int reserve(const struct PlumbContext* context, struct PlumbBuffer* buffer,
                   struct PlumbDevice* device) {
  if (buffer->device == device) return 0;
  for (int d = 0; d < buffer->rank; ++d)
    if (buffer->dimensions[d].stride < 0)
      return plumbFail(context, "a buffer with a negative stride cannot go to a device");
  plumbFreeOnDevice(context, buffer);
  int64_t bytes = spanOf(buffer);
  if (device->allocate(context, device, bytes == 0 ? 1 : (size_t)bytes, &buffer->deviceMemory) != 0)
    return PlumbFailed;
  buffer->device = device;
  /* It stays so if the copy that should follow fails. */
  buffer->dirty = PlumbDirtyOnHost;
  return 0;
}

int plumbCopyToDevice(const struct PlumbContext* context, struct PlumbBuffer* buffer,
                      enum PlumbDeviceKind kind) {
  struct PlumbDevice* device = plumbDeviceOf(context, kind);
  if (device == NULL || (buffer->device != device && plumbCopyToHost(context, buffer) != 0) ||
      reserve(context, buffer, device) != 0)
    return PlumbFailed;
  if (buffer->dirty != PlumbDirtyOnHost) return 0;
  if (buffer->host == NULL)
    return plumbFail(context, "a buffer is copied to a device, but has no storage on the host");
  if (spanOf(buffer) > 0 && device->write(context, device, buffer->deviceMemory, buffer->host,
                                          (size_t)spanOf(buffer)) != 0)
    return PlumbFailed;
  buffer->dirty = PlumbClean;
  return 0;
}

int plumbTransfer(const struct PlumbContext* context, struct PlumbBuffer* buffer,
                  enum PlumbTransfer transfer, enum PlumbDeviceKind kind) {
  switch (transfer) {
  case PlumbToHost: return plumbCopyToHost(context, buffer);
  case PlumbToDevice: return plumbCopyToDevice(context, buffer, kind);
  case PlumbReserve:
    if (plumbDeviceOf(context, kind) == NULL ||
        reserve(context, buffer, context->devices[kind]) != 0)
      return PlumbFailed;
    buffer->dirty = PlumbClean;
    break;
  case PlumbHostDirty: buffer->dirty = PlumbDirtyOnHost; break;
  case PlumbDeviceDirty:
    if (buffer->device != NULL) buffer->dirty = PlumbDirtyOnDevice;
    break;
  case PlumbDeviceFree: plumbFreeOnDevice(context, buffer); break;
  }
  return 0;
}
