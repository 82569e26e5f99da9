#include "progress.h"

#include <iostream>

#include <unistd.h>

namespace stillpoint::engine::app {
namespace {

constexpr std::string_view clear_line = "\r\x1B[K";

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace

void note(const Arguments& arguments, std::string_view message) {
  if (!arguments.quiet) std::cerr << (on_terminal() ? clear_line : "") << message << '\n';
}

Progress::Progress(const Arguments& arguments, std::size_t total)
    : total_(total), shown_(!arguments.quiet && total > 1 && on_terminal()) {
  draw();
}

Progress::~Progress() {
  if (shown_) std::cerr << clear_line;
}

void Progress::advance() {
  if (++done_ % (total_ / 1000 + 1) == 0) draw();
}

void Progress::draw() const {
  if (!shown_) return;
  constexpr std::size_t width = 40;
  const std::size_t filled = width * done_ / total_;
  std::cerr << "\r[" << std::string(filled, '#') << std::string(width - filled, '.') << "] " << done_ << '/' << total_;
}

}  // namespace stillpoint::engine::app
