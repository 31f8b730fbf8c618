// How the cost of `plumb check` grows with a chain of stencils. Each run is a process of its own,
// so that its peak memory is its own.

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <cmath>

namespace {

constexpr int repeats = 3;

enum class Placement : uint8_t { Root, Tiled, Inlined };

void writeChain(llvm::raw_ostream& out, int stages, Placement placement) {
  out << "input img: u8[2]\nfunc s0(x, y) = u16(img(clamp(x, img.min(0), img.max(0)), clamp(y, "
         "img.min(1), img.max(1))))\n";
  for (int i = 1; i <= stages; ++i)
    out << llvm::formatv("func s{0}(x, y) = (s{1}(x - 1, y) + s{1}(x + 1, y) + s{1}(x, y - 1) + "
                         "s{1}(x, y + 1) + 4 * s{1}(x, y)) / 8\n",
                         i, i - 1);
  out << llvm::formatv("output s{0}\nschedule chain {{\n", stages);
  if (placement != Placement::Inlined)
    out << llvm::formatv(
        "s{0}.tile(x, y, xo, yo, xi, yi, 128, 64).parallel(yo).vectorize(xi, 16)\n", stages);
  for (int i = 0; placement != Placement::Inlined && i < stages; ++i)
    out << llvm::formatv(placement == Placement::Root
                             ? "s{0}.compute_root(){2}"
                             : "s{0}.store_at(s{1}, xo).compute_at(s{1}, yi){2}",
                         i, stages, ".vectorize(x, 16)\n");
  out << "}\n";
}

struct Measured {
  /// By pass, and then in all.
  std::vector<std::pair<std::string, double>> seconds;
  double megabytes = 0;
};

Measured measure(int stages, Placement placement) {
  llvm::SmallString<128> source;
  llvm::SmallString<128> report;
  int descriptor = 0;
  if (llvm::sys::fs::createTemporaryFile("chain", "plumb", descriptor, source) ||
      llvm::sys::fs::createTemporaryFile("chain", "json", report))
    llvm::reportFatalUsageError("cannot make a temporary file");
  llvm::FileRemover removeSource(source);
  llvm::FileRemover removeReport(report);
  {
    llvm::raw_fd_ostream out(descriptor, true);
    writeChain(out, stages, placement);
  }

  Measured best;
  for (int run = 0; run < repeats; ++run) {
    std::optional<llvm::sys::ProcessStatistics> used;
    if (llvm::sys::fs::remove(report) ||
        llvm::sys::ExecuteAndWait(
            PLUMB_PROGRAM,
            {PLUMB_PROGRAM, "check", source, "--json", "--jobs=1", "--require=proved"},
            std::nullopt, {std::nullopt, report.str(), std::nullopt}, 0, 0, nullptr, nullptr,
            &used) != 0)
      llvm::reportFatalUsageError("the chain was not proved");
    llvm::json::Value document =
        llvm::cantFail(llvm::json::parse(llvm::MemoryBuffer::getFile(report).get()->getBuffer()));
    const llvm::json::Object& root = *document.getAsObject();
    Measured now{{}, used ? double(used->PeakMemory) / 1024 : 0};
    for (const llvm::json::Value& step : *root.getArray("steps"))
      now.seconds.emplace_back(step.getAsObject()->getString("pass").value_or(""),
                               step.getAsObject()->getNumber("seconds").value_or(0));
    now.seconds.emplace_back("all, with lowering", root.getNumber("seconds").value_or(0));
    for (size_t i = 0; i < best.seconds.size(); ++i)
      now.seconds[i].second = std::min(now.seconds[i].second, best.seconds[i].second);
    best = now;
  }
  return best;
}

void compare(const char* title, Placement placement, int few, int many) {
  Measured small = measure(few, placement);
  Measured large = measure(many, placement);
  llvm::outs() << llvm::formatv("\n{0,-28} {1,9} {2,9}     ratio    degree\n", title, few, many);
  auto row = [&](const std::string& name, double a, double b) {
    llvm::outs() << llvm::formatv("  {0,-26} {1,9:F3} {2,9:F3} {3,9:F1} {4,9:F2}\n", name, a, b,
                                  b / a, std::log(b / a) / std::log(double(many) / few));
  };
  for (size_t i = 0; i < small.seconds.size(); ++i)
    if (small.seconds[i].second > 0)
      row(small.seconds[i].first + " (s)", small.seconds[i].second, large.seconds[i].second);
  row("peak memory (MB)", small.megabytes, large.megabytes);
  llvm::outs().flush();
}

} // namespace

int main() {
  compare("stages, each at the root", Placement::Root, 8, 80);
  compare("stages, sliding in tiles", Placement::Tiled, 8, 80);
  compare("stages, all inlined", Placement::Inlined, 8, 80);
}
