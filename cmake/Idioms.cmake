# Builds the idioms of `plumb fuzz --soundness` into the program, as one string.
file(GLOB idiom_files CONFIGURE_DEPENDS fuzz/soundness/idioms/*.idioms)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${idiom_files})
set(idioms "")
foreach(idiom_file ${idiom_files})
  file(READ ${idiom_file} text)
  string(APPEND idioms "${text}")
endforeach()
file(CONFIGURE OUTPUT idiom_text.cpp @ONLY CONTENT [[
namespace plumb::internal {
const char* idiomText() { return R"idioms(@idioms@)idioms"; }
}
]])
target_sources(plumb_fuzz PRIVATE ${PROJECT_BINARY_DIR}/idiom_text.cpp)
