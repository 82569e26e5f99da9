#include <iostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands/jitter_plot.h"
#include "cli/options/output.h"
#include "cli/progress.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine::app {
namespace {

void print_jitter_json(std::span<const JitterRow> rows) {
  nlohmann::ordered_json all;
  for (const JitterRow& row : rows) {
    for (std::size_t k = 0; const double distance : jitter_distances())
      all["errors"].push_back({{"strategy", row.name}, {"distance", distance}, {"error_px", row.errors[k++]}});
    for (std::size_t k = 0; const FrameCost& cost : row.costs) {
      all["costs"].push_back({{"strategy", row.name},
                              {"objects", jitter_counts.at(k++)},
                              {"frame_ms", 1000.0 * cost.median},
                              {"worst_frame_ms", 1000.0 * cost.worst}});
    }
  }
  std::cout << all.dump(2) << '\n';
}

void print_jitter_tables(std::span<const JitterRow> rows) {
  const auto line = [&](std::string_view label, const auto& cell) {
    std::cout << fmt::format("{:<12}", label);
    for (const JitterRow& row : rows) std::cout << fmt::format("{:>10}", cell(row));
    std::cout << '\n';
  };
  const auto head = [&](std::string_view title, std::string_view label) {
    std::cout << title << "\n\n";
    line(label, [](const JitterRow& row) { return row.name; });
  };
  const auto figure = [](double value) {
    return fmt::format("{:.{}f}", value, value < 1.0 ? 4 : value < 100.0 ? 1 : 0);
  };
  head("The worst error in pixels at 1280x720, of dots 2 to 20 m from the eye; 1280 is off the picture", "from origin");
  for (std::size_t k = 0; const double distance : jitter_distances()) {
    line(distance_text(distance), [&](const JitterRow& row) { return figure(row.errors[k]); });
    ++k;
  }
  for (const auto& [which, part] : {std::pair("median", &FrameCost::median), std::pair("worst", &FrameCost::worst)}) {
    head(fmt::format("\nMilliseconds in the {} frame, with every object drawn", which), "objects");
    for (std::size_t k = 0; k < jitter_counts.size(); ++k)
      line(std::to_string(jitter_counts[k]),
           [&, part = part](const JitterRow& row) { return figure(1000.0 * (row.costs[k].*part)); });
  }
}

struct JitterCommand : Command {
  using Command::Command;

  OutputOptions output{parser, "FILE.svg", "A plot", false};
  Flag json{parser, "--json", "Print JSON"};

  void run() const {
    if (!output.path.text.empty()) {
      check_output("-o", output.path.file(), {".svg"});
      OutputGuard(output).check(output.path.file(), {"plot", is_jitter_plot});
    }
    std::vector<JitterRow> rows;
    for (Progress progress(*this, origin_strategy_names.size()); const std::string_view name : origin_strategy_names) {
      const std::size_t strategy = rows.size();
      JitterRow& row = rows.emplace_back(JitterRow{.name = name, .trace = dot_trace(strategy)});
      for (const double distance : jitter_distances()) row.errors.push_back(worst_jitter(strategy, distance));
      for (const int objects : jitter_counts) row.costs.push_back(frame_cost(strategy, objects));
      progress.advance();
    }
    if (!output.path.text.empty()) {
      OutputFile file(output.path.file());
      file.stream() << jitter_plot(rows);
      file.commit();
    }
    json ? print_jitter_json(rows) : print_jitter_tables(rows);
  }
};

}  // namespace

void add_jitter_command(const Parser& program) {
  program.add_command<JitterCommand>("jitter", "Measure seven ways to draw far from the origin", "-o jitter.svg");
}

}  // namespace stillpoint::engine::app
