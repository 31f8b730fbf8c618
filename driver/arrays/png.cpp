// PNG samples as they are stored, with no gamma applied. A colour image is (x, y, channel).

#include "driver/arrays/array.h"
#include "ir/error.h"

#include <llvm/ADT/ScopeExit.h>
#include <png.h>

#include <array>
#include <cstring>

namespace plumb::internal {
namespace {

/// libpng's handler must not return, and it holds nothing that unwinding would leak.
[[noreturn]] void fail(png_structp png, const char* cause) {
  throw UserError({*static_cast<const std::string*>(png_get_error_ptr(png))},
                  concat("bad PNG image: ", cause));
}

void ignoreWarning(png_structp /*png*/, const char* /*warning*/) {}

void readBytes(png_structp png, png_bytep into, size_t count) {
  auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (rest.size() < count) png_error(png, "it is cut short");
  std::memcpy(into, rest.data(), count);
  rest.remove_prefix(count);
}

void writeBytes(png_structp png, png_bytep from, size_t count) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(from, from + count);
}

/// An image with its channels side by side, as PNG has them.
struct Interleaved {
  explicit Interleaved(const Array& planar)
      : channels(planar.extents.size() == 3 ? planar.extents[2] : 1),
        pixels(planar.extents[0] * planar.extents[1]), samples(planar) {
    for (int64_t y = 0; y < planar.extents[1]; ++y)
      rows.push_back(reinterpret_cast<png_bytep>(
          &samples.bytes[y * planar.extents[0] * channels * planar.type.bytes()]));
  }
  [[nodiscard]] int64_t placeOf(int64_t planarElement) const {
    return planarElement % pixels * channels + planarElement / pixels;
  }

  int64_t channels, pixels;
  Array samples;
  std::vector<png_bytep> rows;
};

} // namespace

Array decodePng(std::string_view content, const std::string& file) {
  std::string name = file;
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &name, fail, ignoreWarning);
  png_infop info = png_create_info_struct(png);
  llvm::scope_exit destroy([&] { png_destroy_read_struct(&png, &info, nullptr); });
  png_set_read_fn(png, &content, readBytes);
  png_read_info(png, info);
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
    png_set_palette_to_rgb(png);
  else if (png_get_bit_depth(png, info) < 8)
    png_set_expand_gray_1_2_4_to_8(png);
  png_set_swap(png);
  png_set_interlace_handling(png);
  png_read_update_info(png, info);

  Array array{{Type::UInt, png_get_bit_depth(png, info)},
              {png_get_image_width(png, info), png_get_image_height(png, info)},
              {}};
  if (png_get_channels(png, info) > 1) array.extents.push_back(png_get_channels(png, info));
  array.bytes.resize(Array::byteCount(array.type, array.extents, file));
  Interleaved image(array);
  png_read_image(png, image.rows.data());
  png_read_end(png, nullptr);
  for (int64_t element = 0; element < array.size(); ++element)
    array.set(element, image.samples.get(image.placeOf(element)));
  return array;
}

std::string encodePng(const Array& array, const std::string& file) {
  Interleaved image(array);
  for (int64_t element = 0; element < array.size(); ++element)
    image.samples.set(image.placeOf(element), array.get(element));
  std::string name = file;
  std::string content;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &name, fail, ignoreWarning);
  png_infop info = png_create_info_struct(png);
  llvm::scope_exit destroy([&] { png_destroy_write_struct(&png, &info); });
  png_set_write_fn(png, &content, writeBytes, [](png_structp) {});
  constexpr std::array colourTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                   PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  png_set_IHDR(png, info, array.extents[0], array.extents[1], array.type.bits,
               colourTypes.at(image.channels - 1), PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  png_set_rows(png, info, image.rows.data());
  png_write_png(png, info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
  return content;
}

} // namespace plumb::internal
