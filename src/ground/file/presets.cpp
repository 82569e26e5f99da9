#include "ground/file/presets.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.h"
#include "ground/body.h"
#include "ground/scatter/scatter.h"

namespace stillpoint::engine {
namespace {

constexpr std::array<std::string_view, preset_names.size()> texts{
#include "earthlike.toml.inc"
    ,
#include "moon.toml.inc"
    ,
#include "desert.toml.inc"
    ,
#include "flat.toml.inc"
    ,
#include "terra.toml.inc"
    ,
#include "system.toml.inc"
};

/// A preset's viewpoints are its last entries, and those of its first body have no `body` key.
constexpr std::string_view viewpoint_header = "\n[[viewpoint]]";

}  // namespace

std::string_view preset_text(std::string_view name) {
  const auto found = std::find(preset_names.begin(), preset_names.end(), name);
  if (found == preset_names.end())
    throw_file_error(std::errc::no_such_file_or_directory, "'{}' is no world file and no preset: the presets are {}",
                     name, fmt::join(preset_names, ", "));
  return texts.at(found - preset_names.begin());
}

std::string reseeded_preset(std::string_view name, std::int64_t seed) {
  std::string text(preset_text(name));
  constexpr std::string_view key = "\nseed = ";
  const std::size_t start = text.find(key) + key.size();
  const std::size_t length = text.find_first_not_of("0123456789", start) - start;
  if (text.substr(start, length) == fmt::to_string(seed)) return text;
  text.replace(start, length, fmt::to_string(seed));
  std::string kept = text.substr(0, text.find(viewpoint_header));
  for (std::size_t at = kept.size(); at < text.size();) {
    const std::string entry = text.substr(at, text.find(viewpoint_header, at + 1) - at);
    if (entry.find("\nbody = ") != std::string::npos) kept += entry;
    at += entry.size();
  }
  return kept;
}

std::string with_explicit_seeds(std::string_view text, std::span<const Body> bodies) {
  std::string result;
  std::size_t body = 0;
  std::size_t rules = 0;
  bool explained = false;
  // In a preset, a layer's first key is its name, and a scatter rule has no name.
  for (std::string_view previous; !text.empty(); text.remove_prefix(previous.size())) {
    const std::string_view line = text.substr(0, text.find('\n') + 1);
    result += line;
    if (line.starts_with("[[body]]")) {
      ++body;
      rules = 0;
    } else if (previous.starts_with("[[body.layer]]")) {
      const std::string seed =
          fmt::format("seed = {}", line.substr(line.find('"'), line.rfind('"') + 1 - line.find('"')));
      result += std::exchange(explained, true)
                    ? seed + '\n'
                    : fmt::format("{:28}# any text or whole number; with it, renaming a layer keeps its noise\n", seed);
    } else if (previous.starts_with("[[body.scatter]]")) {
      const GroundDefinition& definition = bodies[body - 1].ground.definition();
      result += fmt::format("seed = {}\n", implied_scatter_seed(definition, definition.scatter.at(rules++)));
    }
    previous = line;
  }
  return result;
}

std::string with_first_viewpoint(std::string text, std::string_view entry) {
  return text.insert(std::min(text.find(viewpoint_header), text.size()), entry);
}

}  // namespace stillpoint::engine
