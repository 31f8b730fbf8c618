#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

/// Where a buffer's elements are, when the host and each device have memories of their own.
namespace plumb::internal {

enum class Device : uint8_t { OpenCl, Cuda };
inline constexpr std::array devices{Device::OpenCl, Device::Cuda};
const char* nameOf(Device device);

enum class TransferKind : uint8_t {
  ToHost,   ///< copies if the device is dirty
  ToDevice, ///< gives it storage on that device, by way of the host if need be, and copies if that
            ///< is behind
  Reserve,  ///< gives it storage on that device, and forgets what was dirty
  HostDirty,
  DeviceDirty,
  DeviceFree,
};
const char* nameOf(TransferKind kind);
inline bool namesDevice(TransferKind kind) {
  return kind == TransferKind::ToDevice || kind == TransferKind::Reserve;
}

/// Which copies of an element lack its latest value. A copy that does not exist lacks it.
struct Staleness {
  bool host = false, device = false;
  auto operator<=>(const Staleness&) const = default;
};

/// What a transfer does to the memories, in this order.
struct Moves {
  bool fetch = false, replaceStorage = false, send = false;
  [[nodiscard]] Staleness applyTo(Staleness staleness) const;
};

/// What the runtime records about a buffer. It may be wrong, if the program forgot to tell it.
struct Residence {
  enum Dirty : uint8_t { Clean, OnHost, OnDevice };
  Dirty dirty = Clean;
  std::optional<Device> storage;

  /// Every state in which a caller may hand a buffer over.
  static const std::array<Residence, 8>& all();

  Moves perform(TransferKind kind, Device device);
  /// The most that may be stale if the record is to be true.
  [[nodiscard]] Staleness allowed() const {
    return {dirty == OnDevice, dirty == OnHost || !storage};
  }
  [[nodiscard]] bool allows(Staleness staleness) const {
    return staleness.host <= allowed().host && staleness.device <= allowed().device;
  }
  [[nodiscard]] std::string describe() const;
  auto operator<=>(const Residence&) const = default;
};

} // namespace plumb::internal
