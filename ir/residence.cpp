#include "ir/residence.h"

#include "ir/error.h"

namespace plumb::internal {

const char* nameOf(Device device) { return device == Device::OpenCl ? "opencl" : "cuda"; }

const char* nameOf(TransferKind kind) {
  constexpr std::array names{"to_host",    "to_device",    "reserve",
                             "host_dirty", "device_dirty", "device_free"};
  return names.at(size_t(kind));
}

Staleness Moves::applyTo(Staleness staleness) const {
  if (fetch) staleness.host = staleness.device;
  if (replaceStorage) staleness.device = true;
  if (send) staleness.device = staleness.host;
  return staleness;
}

const std::array<Residence, 8>& Residence::all() {
  using enum Device;
  static const std::array<Residence, 8> states{{{Clean, {}},
                                                {OnDevice, OpenCl},
                                                {OnHost, OpenCl},
                                                {OnDevice, Cuda},
                                                {OnHost, Cuda},
                                                {Clean, OpenCl},
                                                {Clean, Cuda},
                                                {OnHost, {}}}};
  return states;
}

Moves Residence::perform(TransferKind kind, Device device) {
  Residence old = *this;
  bool isElsewhere = storage != device;
  switch (kind) {
  case TransferKind::ToHost:
    if (dirty == OnDevice) dirty = Clean;
    return {old.dirty == OnDevice};
  case TransferKind::ToDevice:
    *this = {dirty == OnDevice && !isElsewhere ? OnDevice : Clean, device};
    return {old.dirty == OnDevice && isElsewhere, isElsewhere, isElsewhere || old.dirty == OnHost};
  case TransferKind::Reserve: *this = {Clean, device}; return {false, isElsewhere};
  case TransferKind::HostDirty: dirty = OnHost; return {};
  case TransferKind::DeviceDirty:
    if (storage) dirty = OnDevice;
    return {};
  case TransferKind::DeviceFree: *this = {}; return {false, true};
  }
  return {};
}

std::string Residence::describe() const {
  if (!storage) return dirty == Clean ? "on the host only" : "dirty on the host";
  if (dirty == OnHost) return concat("dirty on the host, with storage on ", nameOf(*storage));
  return concat(dirty == Clean ? "on the host and on " : "dirty on ", nameOf(*storage));
}

} // namespace plumb::internal
