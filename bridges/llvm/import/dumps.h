#pragma once

#include <functional>
#include <string>

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace plumb::internal {

/// Given what a pass left: the whole module, or one function as `textAlone` has it.
using DumpReceiver =
    std::function<void(const std::string& pass, bool isWhole, const std::string& text)>;

/// Has `receive` called after each pass that may have changed anything. LLVM's `-print-changed`
/// would print either the whole module each time, or a function without the attributes and metadata
/// that it names.
void dumpChanges(llvm::PassInstrumentationCallbacks& callbacks, DumpReceiver receive);

} // namespace plumb::internal
