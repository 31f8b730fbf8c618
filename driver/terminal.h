#pragma once

#include <string>
#include <string_view>

/// Users' names and compilers' messages must not steer the terminal that shows them.
namespace plumb::internal {

/// With each byte of a control character, or of what is not UTF-8, written like `\x1b`. Tabs and
/// the ends of lines stay.
std::string plainText(std::string_view text);
/// The same, though not even those stay.
std::string plainLine(std::string_view text);
/// Plain text for a page or for XML, in which nothing is markup.
std::string markupText(std::string_view text);

/// As plain text and a line's end, on standard error.
void printError(std::string_view message);

} // namespace plumb::internal
