#pragma once

#include "base/text_input.h"
#include "cli/options/values.h"
#include "stillpoint/error.h"
#include "world/scene/world.h"

namespace stillpoint::engine::app {

/// The base of every command, with the options that they all take. A command adds its own options and option groups as
/// members, and a `run()` method that throws `Error` for a mistake in the user's input.
struct Command {
  explicit Command(const Parser& own) : parser(own) {}

  /// Writes a line to standard error, unless --quiet was given.
  void note(std::string_view message) const;
  /// Returns 0, which means one for each core, if --threads was not given.
  [[nodiscard]] int thread_count() const { return threads.value_or(0); }
  [[nodiscard]] Simd instruction_set() const { return simd.value_or(simd_named("auto")); }
  [[nodiscard]] Encoding text_encoding() const;
  /// Throws `Error` if the world has no body that --body names.
  [[nodiscard]] std::size_t body_index(const World& world) const { return body_name ? world.find_body(*body_name) : 0; }
  [[nodiscard]] const Ground& ground_of(const World& world) const { return world.bodies[body_index(world)].ground; }

  Parser parser;
  Parser common = parser.under("Any command");
  Option<int> threads{common, "--threads", "N", integer(1, 256), "Worker threads (default: one for each core)"};
  Option<Simd> simd{common, "--simd", "SET", [](const OptionBase& option) { return simd_named(option.text); },
                    "auto, scalar, sse4, avx2, avx512 or neon; all give the same ground"};
  Text body_name{common, "--body", "NAME", "Which body (default: the first)"};
  Text encoding{
      common, "--encoding", "NAME",
      "The CSV file's encoding or, with no CSV file, the world file's: a name that iconv knows (default: UTF-8)"};
  Flag quiet{common, "--quiet", "No progress and no notes"};
};

/// The WORLD argument.
struct WorldOptions {
  /// Reads the world, checks --body and prints any warnings about models. If the command reads a point list, --encoding
  /// is for that list alone: on the world file, it would change the layers' names and so their noise.
  /// It applies --saved, unless `with_saved` is false.
  [[nodiscard]] World open(bool has_point_list = false, bool with_saved = true) const;

  const Command& command;
  Parser parser = command.parser.required();
  const char* help = "A world file, or a preset: earthlike, moon, desert, flat, terra or system";
  const char* saved_help = "A saved world, whose edits, objects and clock are applied to WORLD";
  Text name{parser, "WORLD", "", help};
  Text saved{command.parser, "--saved", "FILE", saved_help};
  Flag accept_new_ground{command.parser, "--accept-new-ground", "Use a saved world that was made for another ground"};
};

}  // namespace stillpoint::engine::app
