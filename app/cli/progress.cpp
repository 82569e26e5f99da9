#include "cli/progress.h"

#include <iostream>

#include <unistd.h>

namespace stillpoint::engine::app {
namespace {

constexpr std::string_view clear_line = "\r\x1B[K";

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace

void print_status(std::string_view message) { std::cerr << (on_terminal() ? clear_line : "") << message << '\n'; }

void warn(std::string_view message) { print_status("Warning: " + std::string(message)); }

Progress::Progress(const Command& command, std::size_t total, std::string label)
    : label_(std::move(label)), total_(total), shown_(!command.quiet && total > 1 && on_terminal()) {
  draw();
}

Progress::~Progress() {
  if (shown_) std::cerr << clear_line;
}

void Progress::advance(std::size_t steps) {
  // The bar is redrawn at most about a thousand times.
  const std::size_t stride = total_ / 1000 + 1;
  done_ += steps;
  if (done_ % stride < steps) draw();
}

void Progress::draw() const {
  if (!shown_) return;
  constexpr std::size_t width = 40;
  const std::size_t filled = width * done_ / total_;
  std::cerr << "\r[" << std::string(filled, '#') << std::string(width - filled, '.') << "] " << done_ << '/' << total_
            << ' ' << label_;
}

ProgressWorkers::ProgressWorkers(const Command& command)
    : pool_(command.thread_count()),
      workers{pool_,
              [this, &command](const std::string& label, std::size_t total) { bar_.emplace(command, total, label); },
              [this](std::size_t steps) { bar_.value().advance(steps); }} {}

}  // namespace stillpoint::engine::app
