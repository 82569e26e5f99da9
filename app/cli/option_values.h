#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "base/space/region.h"
#include "base/text_input.h"
#include "cli/arguments.h"
#include "ground/lod/terrain_lod.h"
#include "world/scene/world.h"

// From an option's text to its value. Each throws an `Error` that names the option and shows a good value.
namespace stillpoint::engine::app {

/// Finite numbers, parted by commas, one for each part of `form`, such as "LAT,LON".
std::vector<double> numbers(std::string_view option, std::string_view text, std::string_view form);
double number(std::string_view option, const Text& text, double fallback, double low = -1e300, double high = 1e300);
std::int64_t integer(std::string_view option, const Text& text, std::int64_t fallback, std::int64_t low,
                     std::int64_t high);
/// The index of the name; 0 if the option is absent.
std::size_t choice(std::string_view option, const Text& text, std::span<const std::string_view> names);

/// Throws unless at most one of the options is given.
void allow_one(std::initializer_list<std::pair<std::string_view, const Text*>> options);

/// Throws unless the file can be written and has one of the extensions, in any case. Gives the extension's index.
std::size_t check_output(std::string_view option, const std::filesystem::path& path,
                         std::initializer_list<std::string_view> extensions);

/// Throws if the output exists, unless it may be overwritten.
void check_new(const Arguments& arguments);

/// With none given, the whole body.
Region region_of(const Arguments& arguments, const Shape& shape);

/// `--encoding` is that of the command's point list. If it has none, it is that of the world file.
Encoding list_encoding(const Arguments& arguments);
Encoding world_encoding(const Arguments& arguments);

Simd simd_of(const Arguments& arguments);
/// Also checks the options that every command has.
World open_world(const Arguments& arguments);
std::size_t body_index(const Arguments& arguments, const World& world);
int thread_count(const Arguments& arguments);
glm::ivec2 picture_size(const Arguments& arguments, const glm::ivec2& fallback = {1280, 720});
LodOptions lod_options(const Arguments& arguments);

}  // namespace stillpoint::engine::app
