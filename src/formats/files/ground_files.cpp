#include "formats/files/ground_files.h"

#include <fmt/format.h>

#include "formats/images/decode.h"
#include "ground/file/ground_file.h"

namespace stillpoint::engine {

void open_pictures_with(GroundFiles& files, const std::string& name, const ReadFile& read_file) {
  files.heightmap = opened_once(name, [read_file](const std::filesystem::path& file) {
    return std::make_shared<const GrayImage>(decode_heightmap(read_file(file), fmt::format("'{}'", utf8(file))));
  });
  files.imagery = opened_once(name, [read_file](const std::filesystem::path& file) {
    return decode_image_file(read_file(file), fmt::format("'{}'", utf8(file)));
  });
  files.texture = [imagery = files.imagery](const std::string& path) { return imagery(path).pixels; };
}

}  // namespace stillpoint::engine
