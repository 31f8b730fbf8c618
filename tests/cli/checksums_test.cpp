// runs.tsv holds, for each pipeline, the checksum of the output that Halide computes.

#include "driver/arrays/array.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

using namespace plumb::test;

namespace {

void checkRuns(const std::string& folder, bool withPhoto) {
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
    for (const std::string& schedule : cpuSchedulesOf(pipeline))
      for (const char* target : {"cpu", "interp"}) {
        std::vector<std::string> command = words;
        command.insert(command.end(), {"--schedule", schedule, "--target", target});
        Finished run = runPlumb(command);
        INFO(join(command, " ") << '\n' << run.err);
        if (run.err.find("is not supported by this version") != std::string::npos) continue;
        ++runs;
        CHECK(run.status == (columns[0].starts_with("illegal-") ? 2 : 0));
        if (run.status == 0)
          CHECK(llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(
                                readArray(scratch.path("out.npy")).bytes)),
                            true) == columns[2].str());
      }
  }
  CHECK(runs >= 6);
}

} // namespace

TEST_CASE("the examples give Halide's checksums on their arrays") {
  checkRuns("corpora/pipelines", false);
}

TEST_CASE("the examples give Halide's checksums on the photo") {
  SKIP_UNLESS(exists(inShared("pipelines/photo.png")), "../shared/pipelines/photo.png");
  checkRuns("corpora/pipelines", true);
}

TEST_CASE("the hard schedules give their checksums, or are refused if they are illegal") {
  checkRuns("corpora/hard-schedules", false);
}
