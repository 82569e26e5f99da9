#include "protocol/model_files.h"

#include <fmt/core.h>

#include "protocol/codec.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::protocol {

PackedModel pack_model(const std::filesystem::path& path, const ReadFile& read_file) {
  wire::ModelFiles message;
  Model model = read_gltf(path.filename(), [&](const std::filesystem::path& part) {
    wire::ModelFiles::File& file = *message.add_files();
    file.set_name(valid_text(part.generic_string()));
    file.set_content(read_file((path.parent_path() / part).lexically_normal()));
    return file.content();
  });
  return {message.SerializeAsString(), std::move(model)};
}

std::vector<std::pair<std::string, std::string>> files_in(std::string_view packed) {
  wire::ModelFiles message;
  parse(packed, message);
  std::vector<std::pair<std::string, std::string>> files;
  for (wire::ModelFiles::File& file : *message.mutable_files())
    files.emplace_back(file.name(), std::move(*file.mutable_content()));
  if (files.empty()) throw Error("the model has no files");
  return files;
}

Model unpack_model(std::string_view packed) {
  const auto files = files_in(packed);
  return read_gltf(files.front().first, [&](const std::filesystem::path& part) {
    for (const auto& [name, content] : files) {
      if (name == valid_text(part.generic_string())) return content;
    }
    throw Error(fmt::format("'{}' did not come with it", part.generic_string()));
  });
}

}  // namespace stillpoint::engine::protocol
