#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "stillpoint/error.h"

namespace stillpoint::engine::app {

void Parser::run(int argc, const char* const* argv, void (*declare)(const Parser& program)) {
  std::vector<std::function<void()>> steps;
  CLI::App program("Stillpoint: real-size worlds, from orbit to a pebble", "stillpoint");
  program.set_version_flag("--version", STILLPOINT_VERSION);
  program.footer("Example:\n  stillpoint tour earthlike -o tour");
  program.require_subcommand(0, 1);
  declare({program, argv, steps});
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    if (chosen.empty() && argc > 1 && argv[1][0] != '-')
      throw Error(std::string("this version has no command '") + argv[1] + "'. See: stillpoint --help");
    throw Error(std::string(error.what()) + ". See: stillpoint " + (chosen.empty() ? "" : chosen[0]->get_name() + " ") +
                "--help");
  }
  if (steps.empty()) throw Error("give a command\n\n" + program.help());
  for (const auto& step : steps) step();
}

Parser Parser::add_command_group(const char* name, const char* summary, const char* footer) const {
  return {*app.add_subcommand(name, summary)->require_subcommand(1)->footer(footer), argv, steps};
}

Parser Parser::add_subcommand(const char* name, const char* summary, const char* example) const {
  const std::string group = app.get_parent() == nullptr ? "" : app.get_name() + " ";
  return {*app.add_subcommand(name, summary)->footer("Example:\n  stillpoint " + group + name + " " + example), argv,
          steps};
}

void Parser::on_selected(std::function<void()> run) const {
  app.callback([&queue = steps, step = std::move(run)] { queue.push_back(step); });
}

OptionBase::OptionBase(const Parser& parser, const char* option_name, const char* value_name, const char* help,
                       std::function<void()> parse)
    : name(option_name), placeholder(value_name) {
  const auto store = [this, &steps = parser.steps, step = std::move(parse)](const std::string& typed) {
    text = typed;
    given = true;
    steps.push_back(step);
  };
  CLI::Option& option = *parser.app.add_option_function<std::string>(name, store, help);
  option.type_name(placeholder)->required(parser.is_required)->group(parser.heading);
}

Flag::Flag(const Parser& parser, const char* option_name, const char* help) : OptionBase(option_name) {
  parser.app.add_flag(name, given, help)->group(parser.heading);
}

TextList::TextList(const Parser& parser, const char* option_name, const char* value_name, const char* help)
    : OptionBase(option_name) {
  CLI::Option& option = *parser.app.add_option(name, values, help);
  option.type_name(value_name)->required(parser.is_required)->group(parser.heading);
  if (option.nonpositional()) option.allow_extra_args(false);
}

}  // namespace stillpoint::engine::app
