#pragma once

#include "gui/model/recording.h"
#include "ir/interp/observer.h"
#include "ir/text/text.h"

namespace plumb::internal {

/// Fills a recording as the interpreter runs. Throws Unsupported once it is full.
class Recording::Recorder final : public Observer {
public:
  explicit Recorder(Recording& recording);
  /// Ends on the statement that is to blame, if the run has not just been there.
  void finish();

  void reach(const Stmt& stmt) override;
  void reach(const Stage& stage, bool isResumed) override;
  void switchThread() override { isBetweenThreads = true; }
  void declare(const Expr& variable, uint32_t first) override;
  void assign(uint32_t place, Value value) override;
  void create(const std::string& name, const Storage& storage,
              std::span<const int64_t> extents) override;
  void release(const Storage& storage) override;
  void attempt(const Touch& touch) override;
  void complete(Value value) override;

private:
  /// One storage, for as long as it lasts.
  struct Life {
    uint32_t buffer = 0;
    std::vector<Storage::Dimension> shape;
    /// By place in the storage, the store whose value is there.
    std::map<Point, uint32_t> holds = {};
  };

  int bind(const Expr& variable, int outer);
  void addSite(const void* place, int line, int scope);
  void addSites(const Block& block, const Listing& listing, int scope);
  void addMoment(uint32_t site);
  uint32_t bufferNamed(const std::string& name, Type type, size_t rank);
  void cover(uint32_t buffer, const Point& point);
  [[nodiscard]] uint32_t now() const {
    return uint32_t(std::max<size_t>(made.moments.size(), 1) - 1);
  }

  Recording& made;
  std::unordered_map<const void*, uint32_t> siteOf;
  std::unordered_map<const Storage*, Life> lives;
  std::map<std::pair<std::string, size_t>, uint32_t> bufferNumbers;
  std::map<std::string, uint32_t> textNumbers;
  Life* touched = nullptr;
  bool isBetweenThreads = false;
};

} // namespace plumb::internal
