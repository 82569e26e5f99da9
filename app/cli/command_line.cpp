#include "cli/command_line.h"

#include <CLI/CLI.hpp>

#include "stillpoint/error.h"

namespace stillpoint::engine::app {

struct Parser::Invocation {
  const char* const* argv;
  /// The parsing of each given value, and then the command. CLI11 only queues these steps, so that --help and a mistake
  /// in the form of the command line take precedence over a bad value.
  std::vector<std::function<void()>> steps;
};

void Parser::run(int argc, const char* const* argv, void (*declare)(const Parser& program)) {
  Invocation invocation{argv};
  CLI::App program("Stillpoint: real-size worlds, from orbit to a pebble", "stillpoint");
  program.set_version_flag("--version", STILLPOINT_VERSION);
  program.footer("Example:\n  stillpoint tour earthlike -o tour");
  program.require_subcommand(0, 1);
  declare({program, invocation});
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
  if (invocation.steps.empty()) throw Error("give a command\n\n" + program.help());
  for (const auto& step : invocation.steps) step();
}

Parser Parser::add_command_group(const char* name, const char* summary, const char* footer) const {
  return {*app_->add_subcommand(name, summary)->require_subcommand(1)->footer(footer), *invocation_};
}

Parser Parser::add_subcommand(const char* name, const char* summary, const char* example) const {
  const std::string group = app_->get_parent() == nullptr ? "" : app_->get_name() + " ";
  return {*app_->add_subcommand(name, summary)->footer("Example:\n  stillpoint " + group + name + " " + example),
          *invocation_};
}

void Parser::on_selected(std::function<void()> run) const {
  app_->callback([&steps = invocation_->steps, step = std::move(run)] { steps.push_back(step); });
}

Parser Parser::under(const char* heading) const {
  Parser copy = *this;
  copy.heading_ = heading;
  return copy;
}

Parser Parser::required() const {
  Parser copy = *this;
  copy.required_ = true;
  return copy;
}

const char* const* Parser::argv() const { return invocation_->argv; }

OptionBase::OptionBase(const Parser& parser, const char* option_name, const char* value_name, const char* help,
                       std::function<void()> parse)
    : name(option_name), placeholder(value_name) {
  const auto store = [this, &steps = parser.invocation_->steps, step = std::move(parse)](const std::string& typed) {
    text = typed;
    given = true;
    steps.push_back(step);
  };
  CLI::Option& option = *parser.app_->add_option_function<std::string>(name, store, help);
  option.type_name(placeholder)->required(parser.required_)->group(parser.heading_);
}

Flag::Flag(const Parser& parser, const char* option_name, const char* help) : OptionBase(option_name) {
  parser.app_->add_flag(name, given, help)->group(parser.heading_);
}

TextList::TextList(const Parser& parser, const char* option_name, const char* value_name, const char* help)
    : OptionBase(option_name) {
  CLI::Option& option = *parser.app_->add_option(name, values, help);
  option.type_name(value_name)->required(parser.required_)->group(parser.heading_);
  if (option.nonpositional()) option.allow_extra_args(false);
}

}  // namespace stillpoint::engine::app
