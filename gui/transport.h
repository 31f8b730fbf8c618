#pragma once

#include "gui/panel.h"

namespace plumb::internal {

/// The buttons, slider and keys that move a debugger. It says why, if there is none.
class Transport {
public:
  /// False if there is no debugger.
  bool draw(Ui& ui);
  bool press(Ui& ui, const std::string& key);

private:
  bool isPlaying = false;
  double owed = 0;
};

} // namespace plumb::internal
