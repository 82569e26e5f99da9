#include "net/protocol/model_files.h"

#include "base/errors.h"
#include "base/paths.h"
#include "net/protocol/codec.h"

namespace stillpoint::engine::protocol {

PackedModel pack_model(const std::filesystem::path& path, const ReadFile& read_file) {
  const auto read = [&](const std::filesystem::path& part) {
    return read_file((path.parent_path() / part).lexically_normal());
  };
  PackedModel packed;
  std::vector<std::filesystem::path> parts;
  {
    const Model model = read_gltf(path.filename(), [&](const std::filesystem::path& part) {
      // The reader may try several spellings of a name, so a file is listed only once it has been found.
      std::string content = read(part);
      parts.push_back(part);
      return content;
    });
    packed.low = model.low;
    packed.high = model.high;
    packed.warning = model_warning(model, utf8(path.filename()));
  }
  wire::ModelFiles message;
  for (const std::filesystem::path& part : parts) {
    wire::ModelFiles::File& file = *message.add_files();
    file.set_name(valid_text(utf8(part)));
    file.set_content(read(part));
  }
  packed.bytes = message.SerializeAsString();
  return packed;
}

std::vector<std::pair<std::string, std::string>> files_in(std::string_view packed) {
  auto message = parsed<wire::ModelFiles>(packed);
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
      if (name == valid_text(utf8(part))) return content;
    }
    throw_error("'{}' did not come with it", utf8(part));
  });
}

}  // namespace stillpoint::engine::protocol
