#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/paths.h"

namespace CLI {
class App;
}

// A typed interface to the command line. Only command_line.cpp includes CLI11, which takes seconds to compile.
//
// An option is a member of the command or option group that uses it. It declares itself to a `Parser` when it is
// constructed, so --help lists options in the order of the members. It holds its value by the time the command runs.
namespace stillpoint::engine::app {

/// A handle that declares options and subcommands at one level of the command line. It is cheap to copy.
struct Parser {
  /// Has `declare` add the commands, then parses the arguments and runs the chosen command, or prints the help or the
  /// version. Throws `Error` for a mistake in the arguments.
  static void run(int argc, const char* const* argv, void (*declare)(const Parser& program));

  /// Adds a command of type `T`, which is constructed from its own `Parser` and has a `run()` method. `example` is the
  /// arguments of the example that its help ends with.
  template <class T>
  void add_command(const char* name, const char* summary, const char* example) const {
    const Parser own = add_subcommand(name, summary, example);
    own.on_selected([command = std::make_shared<T>(own)] { command->run(); });
  }
  /// Adds a word, such as `export`, that must be followed by one of the commands added to the result.
  [[nodiscard]] Parser add_command_group(const char* name, const char* summary, const char* footer) const;
  /// The two halves of `add_command`: one adds the name and the help, and the other says what the name runs.
  [[nodiscard]] Parser add_subcommand(const char* name, const char* summary, const char* example) const;
  void on_selected(std::function<void()> run) const;

  /// Returns a handle whose options are listed under `title` in the help.
  [[nodiscard]] Parser under(const char* title) const { return {app, argv, steps, title, is_required}; }
  /// Returns a handle whose options must be given.
  [[nodiscard]] Parser required() const { return {app, argv, steps, heading, true}; }

  CLI::App& app;
  const char* const* argv;  ///< The arguments as `main` received them.
  /// The parsing of each given value, and then the command. CLI11 only queues these steps, so that --help and a mistake
  /// in the form of the command line take precedence over a bad value.
  std::vector<std::function<void()>>& steps;
  const char* heading = "Options";
  bool is_required = false;
};

/// What every option has, whatever its type. It converts to true if the option was given. An option cannot be moved,
/// because the parser keeps its address.
struct OptionBase {
  OptionBase(const OptionBase&) = delete;
  OptionBase& operator=(const OptionBase&) = delete;

  explicit operator bool() const { return given; }

  const char* name;              ///< Such as "--at". A name without dashes makes a positional argument.
  const char* placeholder = "";  ///< What stands for the value in the help, such as "LAT,LON".
  std::string text;              ///< The value as it was typed. It is empty if the option was not given.
  bool given = false;

 protected:
  explicit OptionBase(const char* option_name) : name(option_name) {}
  /// Declares an option that takes one value. If it is given, `parse` is called before the command runs.
  OptionBase(const Parser& parser, const char* option_name, const char* value_name, const char* help,
             std::function<void()> parse);
};

/// An option that takes no value.
struct Flag : OptionBase {
  Flag(const Parser& parser, const char* option_name, const char* help);

  operator bool() const { return given; }  // NOLINT(*-shadowing-base-method): unlike the base's, this one is implicit.
};

/// An option whose value is its text, such as a name or a path.
struct Text : OptionBase {
  Text(const Parser& parser, const char* option_name, const char* value_name, const char* help)
      : OptionBase(parser, option_name, value_name, help, [] {}) {}

  const std::string& operator*() const { return text; }
  [[nodiscard]] std::filesystem::path file() const { return path_from_utf8(text); }
  [[nodiscard]] std::optional<std::string> value() const { return given ? std::optional(text) : std::nullopt; }
  [[nodiscard]] std::string value_or(const std::string& fallback) const { return given ? text : fallback; }
};

/// An option that may be repeated with one value each time, or a positional argument that takes many values.
struct TextList : OptionBase {
  TextList(const Parser& parser, const char* option_name, const char* value_name, const char* help);

  std::vector<std::string> values;
};

/// Converts an option's text to its value, or throws an `Error` that names the option. See options/values.h.
template <class T>
using ValueParser = std::function<T(const OptionBase&)>;

/// An option with a value of type `T`.
template <class T>
struct Option : OptionBase {
  Option(const Parser& parser, const char* option_name, const char* value_name, ValueParser<T> parse, const char* help)
      : OptionBase(parser, option_name, value_name, help,
                   [this, convert = std::move(parse)] { value = convert(*this); }) {}

  const T& operator*() const { return value.value(); }
  const T* operator->() const { return &value.value(); }
  [[nodiscard]] T value_or(const T& fallback) const { return value.value_or(fallback); }

  std::optional<T> value;
};

}  // namespace stillpoint::engine::app
