// runs.tsv holds, for each pipeline, the checksum of the output that Halide computes.

#include "driver/arrays/array.h"
#include "plumb/runtime.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

using namespace plumb::test;

namespace {

using Targets = std::vector<std::string>;

/// `wrapper` is oclgrind, or empty.
void checkRuns(const std::string& folder, bool withPhoto,
               const Targets& cpuTargets = {"cpu", "interp"},
               const Targets& gpuTargets = {"opencl", "interp"}, const std::string& wrapper = "") {
  std::string table = contentOf(inProject(folder + "/runs.tsv"));
  int runs = 0;
  for (llvm::StringRef row : llvm::drop_begin(llvm::split(llvm::StringRef(table).trim(), '\n'))) {
    llvm::SmallVector<llvm::StringRef> columns;
    row.split(columns, '\t');
    if (columns[1].contains("photo.png") != withPhoto) continue;
    Scratch scratch;
    std::string pipeline = inProject(folder + "/" + columns[0].str());
    std::vector<std::string> words{"run", pipeline, "--output", scratch.path("out.npy")};
    for (llvm::StringRef word : llvm::split(columns[1], ' ')) {
      auto [name, file] = word.split('=');
      if (file.ends_with(".png"))
        words.push_back(name.str() + "=" + inShared("pipelines/photo.png"));
      else
        words.push_back(file.ends_with(".npy")
                            ? name.str() + "=" + inProject(folder + "/" + file.str())
                            : word.str());
    }
    for (const std::string& schedule : schedulesOf(pipeline))
      for (const std::string& target : schedule == "gpu" ? gpuTargets : cpuTargets) {
        std::vector<std::string> command = words;
        command.insert(command.end(), {"--schedule", schedule, "--target", target});
        if (!wrapper.empty()) command.insert(command.begin(), {"--data-races", PLUMB_PROGRAM});
        Finished run = wrapper.empty() ? runPlumb(command) : runProgram(wrapper, command);
        INFO(join(command, " ") << '\n' << run.err);
        ++runs;
        CHECK(run.status == (columns[0].starts_with("illegal-") ? 2 : 0));
        // oclgrind exits with 0 whatever it finds.
        if (run.status == 0) CHECK(run.err.empty());
        if (run.status == 0)
          CHECK(llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(
                                readArray(scratch.path("out.npy")).bytes)),
                            true) == columns[2].str());
      }
  }
  CHECK(runs >= 2);
}

} // namespace

TEST_CASE("the examples give Halide's checksums on their arrays") {
  checkRuns("corpora/pipelines", false);
}

TEST_CASE("the examples give Halide's checksums on the photo") {
  SKIP_UNLESS(exists(inShared("pipelines/photo.png")), "../shared/pipelines/photo.png");
  checkRuns("corpora/pipelines", true);
}

TEST_CASE("oclgrind finds no race and no bad access in the GPU schedules") {
  std::string oclgrind = findProgram("oclgrind");
  SKIP_UNLESS(!oclgrind.empty(), "oclgrind");
  // It does not promise to round division correctly, but the checksums show that it does.
  setenv("PLUMB_INEXACT_FLOATS", "1", 1);
  checkRuns("corpora/pipelines", false, {}, {"opencl"}, oclgrind);
  SKIP_UNLESS(exists(inShared("pipelines/photo.png")), "../shared/pipelines/photo.png");
  checkRuns("corpora/pipelines", true, {}, {"opencl"}, oclgrind);
}

TEST_CASE("the GPU schedules give Halide's checksums under CUDA") {
  PlumbContext context{};
  SKIP_UNLESS(plumbOpenDevice(&context, PlumbCuda) == 0, "an NVIDIA GPU");
  plumbCloseDevices(&context);
  checkRuns("corpora/pipelines", false, {}, {"cuda"});
  SKIP_UNLESS(exists(inShared("pipelines/photo.png")), "../shared/pipelines/photo.png");
  checkRuns("corpora/pipelines", true, {}, {"cuda"});
}

TEST_CASE("the hard schedules give their checksums, or are refused if they are illegal") {
  checkRuns("corpora/hard-schedules", false);
}
