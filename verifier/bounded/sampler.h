#pragma once

#include "verifier/bounded/samples.h"
#include "verifier/bounded/shrink.h"

#include <map>

namespace plumb::internal {

/// Looks for a counterexample by running both sides of a step on concrete data.
class Sampler {
public:
  struct Options {
    int64_t maxWork = 0;
    /// Whether it also tries the kinds of data that only matter in long runs.
    bool triesExtremes = false;
    /// By parameter: values for scalars that are no size parameters, in place of samples.
    std::map<size_t, uint64_t> scalars = {};
    /// Whether it may run on arguments past `Shapes::usualElements`.
    bool mayBeLarge = false;
  };

  Sampler(Prover& prover, const Step& step);

  /// Tries a few kinds of data at the shape, with buffers made longer if BEFORE leaves them.
  /// Returns the shape at which BEFORE was defined and both sides ran, if there was one.
  std::optional<Shape> sample(const std::optional<Shape>& shape, const Options& options);
  /// Where a library function is traded for others, nearly every run differs a little. This tries
  /// much more data at the shape, for a NaN that only one side gives.
  void lookForNaNs(const Shape& shape, int64_t maxWork);
  /// Sets `failure` if the sides differ.
  Comparison::Result replay(const Trial& trial, int64_t maxWork);
  /// With zeros for data. Empty, and an obstacle, if it is too large.
  std::optional<Trial> trialAt(const Shape& shape, bool mayBeLarge = false);

  /// By parameter: values that meet the condition, for the scalars that are no size parameters.
  std::map<size_t, uint64_t> scalarsFor(Term condition);

  Shapes shapes;
  Comparison comparison;
  /// Where BEFORE is likely to be defined.
  Term admissible;
  /// The first counterexample, shrunk. Once there is one, nothing more is run.
  std::optional<Failure> failure;
  /// The shapes that were sampled, and are cheap enough to be run on all data.
  std::vector<Shape> affordable;
  bool wasEverDefined = false;
  /// Why the last shape that could not be run could not.
  std::string obstacle;

private:
  Prover& prover;
  void sampleLarge(const Shape& shape, const Options& options);
  std::optional<Shape> sampleOnce(const Shape& shape, const Options& options, int growths);

  std::map<Shape, std::optional<Shape>> seen;
  bool hasRunLarge = false;
};

} // namespace plumb::internal
