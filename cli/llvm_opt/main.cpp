// LLVM's `opt`, which also prints what each pass changed.

#include "bridges/llvm/import/dumps.h"

#include <llvm/Passes/PassBuilder.h>

extern "C" int optMain(int argc, char** argv,
                       llvm::ArrayRef<std::function<void(llvm::PassBuilder&)>> callbacks);

namespace {

void print(const std::string& pass, bool isWhole, const std::string& text) {
  llvm::outs() << "; *** IR Dump After " << pass << " on " << (isWhole ? "[module]" : "a function")
               << " ***\n"
               << text;
  llvm::outs().flush();
}

void addDumper(llvm::PassBuilder& builder) {
  plumb::internal::dumpChanges(*builder.getPassInstrumentationCallbacks(), print);
}

} // namespace

int main(int argc, char** argv) { return optMain(argc, argv, {addDumper}); }
