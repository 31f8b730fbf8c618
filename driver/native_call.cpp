#include "driver/native_call.h"

#include "ir/walk.h"

namespace plumb::internal {

// It delegates so that the destructor closes the first device if the second does not open.
NativeCall::NativeCall(const Function& function, const PlumbAllocator& allocator) : NativeCall() {
  context.allocator = allocator;
  context.user = this;
  context.report = [](void* user, const char* message) {
    auto* self = static_cast<NativeCall*>(user);
    std::call_once(self->complained, [&] { self->complaint = message; });
  };
  forEachStmt(function.statements(), [&](const Stmt& stmt) {
    const auto* transfer = stmt.as<Transfer>();
    if (stmt.as<Kernel>() != nullptr || (transfer != nullptr && namesDevice(transfer->kind)))
      check(plumbOpenDevice(
          &context,
          PlumbDeviceKind(transfer != nullptr ? transfer->device : stmt.as<Kernel>()->device)));
  });
}

NativeCall::~NativeCall() {
  for (PlumbBuffer& buffer : buffers) plumbFreeOnDevice(&context, &buffer);
  plumbCloseDevices(&context);
}

PlumbBuffer& NativeCall::addBuffer(const PlumbBuffer& buffer) {
  words.push_back(reinterpret_cast<uintptr_t>(&buffers.emplace_back(buffer)));
  return buffers.back();
}

void NativeCall::run(const NativeCode& code) {
  check(code(context, words));
  for (PlumbBuffer& buffer : buffers) check(plumbCopyToHost(&context, &buffer));
}

void NativeCall::check(int status) const {
  if (status != 0) throw RunFailure(complaint);
}

} // namespace plumb::internal
