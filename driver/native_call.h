#pragma once

#include "passes/codegen/jit.h"

#include <deque>
#include <mutex>

namespace plumb::internal {

/// A run is refused, or fails.
class RunFailure : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Arguments as compiled code takes them, and the devices that it needs. Throws RunFailure.
class NativeCall {
public:
  explicit NativeCall(const Function& function, const PlumbAllocator& allocator = {});
  NativeCall(const NativeCall&) = delete;
  NativeCall& operator=(const NativeCall&) = delete;
  ~NativeCall();

  /// One for each parameter, in their order.
  void addScalar(uint64_t bits) { words.push_back(bits); }
  PlumbBuffer& addBuffer(const PlumbBuffer& buffer);
  /// Leaves every result on the host.
  void run(const NativeCode& code);

private:
  NativeCall() = default;
  void check(int status) const;

  PlumbContext context{};
  std::deque<PlumbBuffer> buffers;
  std::vector<uint64_t> words;
  std::once_flag complained;
  std::string complaint;
};

} // namespace plumb::internal
