#pragma once

#include "gui/model/debugger.h"
#include "gui/model/document.h"
#include "gui/model/file_watch.h"
#include "gui/model/subject.h"
#include "gui/model/task.h"
#include "verifier/verifier.h"

#include <chrono>

namespace plumb::internal {

/// All that the window shows, and all that it can do, without the window. Whatever takes time runs
/// on other threads, and arrives in `update`.
class Workbench {
public:
  /// `defaults` is for the files that are opened later. `wake` is called, from any thread, when
  /// `update` has something to do.
  Workbench(VerifyOptions options, CheckRequest defaults, const std::function<void()>& wake);

  /// The caller has seen to any unsaved text.
  void open(Subject opened);
  /// Call after changing `subject`. Edits are noticed without it.
  void check();
  /// Reads the files again, as far as no unsaved text is lost, and checks.
  void reload();
  /// For a text that has no file. Throws UserError, also if there is one of that name.
  void saveAs(const std::string& path);
  void cancel();
  void select(size_t number);
  /// The diff then runs from this step's result to the selected one's. Empty for the step alone.
  void compareWith(std::optional<size_t> number);
  void showHints(bool shows);
  /// Calls `action`, and shows what it throws in `notice`. False if it threw.
  bool attempt(const std::function<void()>& action);

  /// Returns in how many seconds it must be called again, if that is before the next `wake`.
  std::optional<double> update();
  [[nodiscard]] bool isChecking() const { return checking.isRunning() || editedAt.has_value(); }
  [[nodiscard]] bool isBusy() const {
    return isChecking() || diffing.isRunning() || replaying.isRunning();
  }
  [[nodiscard]] const InspectedStep* step() const;
  /// The first and last steps that the diff spans.
  [[nodiscard]] std::pair<size_t, size_t> comparedSteps() const;
  /// The run's verdict, or else `checking`, `cancelled` or `error`.
  [[nodiscard]] std::string status() const;
  /// Where in the document the error is, if it is there.
  [[nodiscard]] std::optional<Location> errorPlace() const;

  const CheckRequest defaults;
  std::optional<Subject> subject;
  std::optional<Document> document;
  /// Of the pipeline, as it last parsed.
  std::vector<std::string> schedules;
  Inspection inspection;
  /// Why the text cannot be checked. The inspection is then of an earlier text.
  std::string error;
  std::string notice;
  size_t selected = 0;
  std::optional<size_t> base;
  bool showsHints = false, keepsDrafts = true;
  /// Null until they are ready.
  std::shared_ptr<const Diff> diff;
  std::optional<Debugger> debugger;
  std::string whyNoDebugger;

private:
  void begin(Inspection fresh);
  void show(size_t number);
  void startDiff();
  void startReplay();

  void watch();

  VerifyOptions options;
  std::function<void()> wake;
  /// What is checked; and the plugins and the `mlir-opt` that are under test.
  std::optional<FileWatch> files, tools;
  size_t checkedVersion = 0;
  std::optional<std::chrono::steady_clock::time_point> editedAt;
  bool wasCancelled = false, userHasChosen = false;
  Task checking, diffing, replaying;
};

} // namespace plumb::internal
