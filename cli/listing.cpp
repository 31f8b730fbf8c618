#include "cli/listing.h"

#include "driver/files.h"

#include <llvm/Support/JSON.h>

namespace plumb::internal {

ExitStatus listTable(CommandLine& line, const std::vector<std::string>& keys,
                     const std::vector<std::vector<std::string>>& rows) {
  Flag<bool> json(line, "json", "", "Print the list as JSON");
  line.parse();
  std::string text;
  llvm::raw_string_ostream stream(text);
  if (json) {
    llvm::json::OStream out(stream, 2);
    out.array([&] {
      for (const auto& row : rows)
        out.object([&] {
          for (size_t i = 0; i < keys.size(); ++i) out.attribute(keys[i], row[i]);
        });
    });
    stream << '\n';
  } else {
    std::vector<size_t> widths(keys.size());
    for (const auto& row : rows)
      for (size_t i = 0; i < keys.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    for (const auto& row : rows) {
      for (size_t i = 0; i + 1 < keys.size(); ++i)
        stream << row[i] << std::string(widths[i] + 2 - row[i].size(), ' ');
      stream << row.back() << '\n';
    }
  }
  writeFile("-", text);
  return Success;
}

} // namespace plumb::internal
