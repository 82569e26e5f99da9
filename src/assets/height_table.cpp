#include "assets/height_table.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <ostream>
#include <utility>

#include "assets/csv.h"
#include "terrain/sampler.h"

namespace stillpoint::engine {
namespace {

constexpr std::size_t batch_rows = 4096;
constexpr std::size_t batch_bytes = 1 << 20;

/// Rows that one thread finishes.
struct Batch {
  std::vector<Site> sites;
  std::string fields;  ///< Of all its rows, each with its last comma.
  std::vector<std::size_t> ends;
  std::string text;

  /// False at the end of the list.
  bool read(PointList& list) {
    sites.clear();
    fields.clear();
    ends.clear();
    while (sites.size() < batch_rows && fields.size() < batch_bytes) {
      if (!list.next()) return false;
      for (const std::string& field : list.fields()) {
        append_field(fields, field);
        fields += ',';
      }
      sites.push_back(list.site());
      ends.push_back(fields.size());
    }
    return true;
  }

  void finish(Sampler& sampler) {
    std::vector<double> heights(sites.size());
    sampler.heights(sites, heights);
    text.clear();
    for (std::size_t row = 0, start = 0; row < sites.size(); start = ends[row++]) {
      text.append(fields, start, ends[row] - start).append(height_text(heights[row])) += '\n';
    }
  }
};

}  // namespace

std::string height_text(double height) {
  std::array<char, 32> digits{};
  const double shown = std::abs(height) <= 5e-7 ? 0.0 : height;
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), shown, std::chars_format::fixed, 6).ptr};
}

void write_height_table(const Ground& ground, PointList& list, ThreadPool& pool, std::ostream& output) {
  std::string header;
  for (const std::string& name : list.header()) {
    append_field(header, name == "height" ? "input_height" : name);
    header += ',';
  }
  header += "height\n";

  std::vector<std::unique_ptr<Sampler>> samplers(pool.threads());
  std::vector<Batch> batches(4 * samplers.size());
  for (bool more = true; more && output;) {
    int count = 0;
    while (more && count < std::ssize(batches)) more = batches[count++].read(list);
    pool.for_each(count, [&](int index, int thread) {
      if (!samplers[thread]) samplers[thread] = std::make_unique<Sampler>(ground);
      batches[index].finish(*samplers[thread]);
    });
    // Held back until now, so that a short file with a bad row prints nothing.
    output << std::exchange(header, {});
    for (int index = 0; index < count; ++index) output << batches[index].text;
  }
}

}  // namespace stillpoint::engine
