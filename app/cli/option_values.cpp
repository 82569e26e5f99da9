#include "cli/option_values.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/paths.h"
#include "cli/progress.h"
#include "formats/files/output_file.h"
#include "formats/text/encoding.h"
#include "formats/text/numbers.h"
#include "ground/lod/roam.h"
#include "stillpoint/error.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::app {
namespace {

std::optional<double> typed_number(std::string_view text) {
  text = trimmed(text);
  return plain_number(text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0));
}

}  // namespace

std::vector<double> numbers(std::string_view option, std::string_view text, std::string_view form) {
  const std::size_t count = 1 + std::count(form.begin(), form.end(), ',');
  std::vector<double> values;
  bool good = true;
  for (std::size_t start = 0; good && start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::optional<double> value = typed_number(text.substr(start, end - start));
    good = value.has_value();
    values.push_back(value.value_or(0.0));
    start = end + 1;
  }
  if (!good || values.size() != count) {
    throw Error(fmt::format("{} is '{}': give {}, as {} finite numbers parted by commas", option, text, form, count));
  }
  return values;
}

double number(std::string_view option, const Text& text, double fallback, double low, double high) {
  if (!text) return fallback;
  const std::optional<double> value = typed_number(*text);
  if (!value) throw Error(fmt::format("{} is '{}': give a finite number, such as {}", option, *text, fallback));
  if (*value < low || *value > high) {
    throw Error(fmt::format("{} is {}, past its limit: give a number from {} to {}", option, *text, low, high));
  }
  return *value;
}

std::int64_t integer(std::string_view option, const Text& text, std::int64_t fallback, std::int64_t low,
                     std::int64_t high) {
  if (!text) return fallback;
  std::int64_t value = 0;
  const char* const end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, value);
  if (error != std::errc() || stop != end || value < low || value > high) {
    throw Error(fmt::format("{} is '{}': give a whole number from {} to the limit of {}", option, *text, low, high));
  }
  return value;
}

std::size_t choice(std::string_view option, const Text& text, std::span<const std::string_view> names) {
  if (!text) return 0;
  const auto found = std::find(names.begin(), names.end(), *text);
  if (found == names.end())
    throw Error(fmt::format("{} is '{}': choose from {}", option, *text, fmt::join(names, ", ")));
  return found - names.begin();
}

void allow_one(std::initializer_list<std::pair<std::string_view, const Text*>> options) {
  std::vector<std::string_view> given;
  for (const auto& [name, text] : options) {
    if (text->has_value()) given.push_back(name);
  }
  if (given.size() > 1) throw Error(fmt::format("{} exclude each other: give one", fmt::join(given, " and ")));
}

std::size_t check_output(std::string_view option, const std::filesystem::path& path,
                         std::initializer_list<std::string_view> extensions) {
  OutputFile::check(path);
  std::string extension = utf8(path.extension());
  for (char& letter : extension) letter = static_cast<char>(letter | 0x20);
  const auto* const found = std::find(extensions.begin(), extensions.end(), extension);
  if (found != extensions.end()) return found - extensions.begin();
  // A name such as /dev/stdout says nothing, which matters only where there is a choice.
  if (extension.empty() && extensions.size() == 1) return 0;
  throw Error(fmt::format("{} is '{}': give a name that ends in {}", option, utf8(path),
                          fmt::join(std::span(extensions), " or ")));
}

void check_new(const Arguments& arguments) {
  if (std::error_code ignored; !arguments.force && std::filesystem::is_regular_file(arguments.output, ignored))
    throw Error(fmt::format("'{}' exists: choose another name, or add --force to overwrite it", arguments.output));
}

Region region_of(const Arguments& arguments, const Shape& shape) {
  allow_one({{"--bbox", &arguments.bbox}, {"--center", &arguments.center}});
  if (arguments.center.has_value() != arguments.extent.has_value())
    throw Error("--center and --extent go together: give both");
  if (arguments.center) {
    const std::vector<double> center = numbers("--center", *arguments.center, "LAT,LON");
    return Region::square(shape, {center[0], center[1]}, number("--extent", arguments.extent, 10000.0));
  }
  if (!arguments.bbox) return Region::whole(shape);
  const std::vector<double> box = numbers("--bbox", *arguments.bbox, "W,S,E,N");
  return Region::box(shape, box[0], box[1], box[2], box[3]);
}

Simd simd_of(const Arguments& arguments) { return simd_named(arguments.simd.value_or("auto")); }

Encoding list_encoding(const Arguments& arguments) {
  return named_encoding(arguments.encoding.value_or("UTF-8"), "--encoding");
}

Encoding world_encoding(const Arguments& arguments) {
  // A list's encoding must not reach the world file, where it would change the layers' names, and so their noise.
  return arguments.points || arguments.rays || arguments.poses ? Encoding{} : list_encoding(arguments);
}

World open_world(const Arguments& arguments) {
  thread_count(arguments);
  World world = engine::open_world(arguments.world, simd_of(arguments), world_encoding(arguments));
  body_index(arguments, world);
  for (const std::string& warning : world.models.warnings()) warn(warning);
  return world;
}

std::size_t body_index(const Arguments& arguments, const World& world) {
  return arguments.body ? world.find_body(*arguments.body) : 0;
}

int thread_count(const Arguments& arguments) {
  return static_cast<int>(integer("--threads", arguments.threads, 0, 1, 256));
}

glm::ivec2 picture_size(const Arguments& arguments, const glm::ivec2& fallback) {
  if (!arguments.size) return fallback;
  const std::string& text = *arguments.size;
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos) throw Error(fmt::format("--size is '{}': give WxH, such as 1280x720", text));
  const std::int64_t width = integer("the width in --size", text.substr(0, cross), 0, 1, Lens::max_side);
  return {width, integer("the height in --size", text.substr(cross + 1), 0, 1, Lens::max_side)};
}

LodOptions lod_options(const Arguments& arguments) {
  using Rule = LodOptions::Rule;
  constexpr std::array<std::string_view, 3> rules{"quadtree", "distance", "bintree"};
  constexpr std::array<std::string_view, 2> priorities{"wedgie", "distance"};
  LodOptions options{.rule = static_cast<Rule>(choice("--lod", arguments.lod, rules)), .cull = !arguments.no_cull};
  if (!arguments.lod && (arguments.level || arguments.exaggerate)) options.rule = Rule::bintree;
  for (const auto& [name, text, rule] : {std::tuple("--pixel-error", &arguments.pixel_error, Rule::screen_error),
                                         {"--view-distance", &arguments.view_distance, Rule::distance},
                                         {"--triangles", &arguments.triangles, Rule::bintree},
                                         {"--priority", &arguments.priority, Rule::bintree},
                                         {"--exaggerate", &arguments.exaggerate, Rule::bintree},
                                         {"--level", &arguments.level, Rule::bintree}}) {
    if (*text && options.rule != rule)
      throw Error(
          fmt::format("{} is for --lod {}: choose that, or leave it out", name, rules.at(static_cast<int>(rule))));
  }
  options.triangles = static_cast<int>(
      integer("--triangles", arguments.triangles, options.triangles, Roam::min_triangles, max_bintree_triangles));
  options.by_distance = choice("--priority", arguments.priority, priorities) == 1;
  options.exaggeration = number("--exaggerate", arguments.exaggerate, 1.0, 0.0, BintreeGround::max_exaggeration);
  options.pixel_error = number("--pixel-error", arguments.pixel_error, options.pixel_error, 0.1, 1000.0);
  options.view_distance = number("--view-distance", arguments.view_distance, options.view_distance, 0.1, 1e9);
  const auto default_memory = static_cast<std::int64_t>(options.memory_budget >> 20);
  options.memory_budget = static_cast<std::size_t>(integer("--memory", arguments.memory, default_memory, 16, 65536))
                          << 20;
  return options;
}

}  // namespace stillpoint::engine::app
