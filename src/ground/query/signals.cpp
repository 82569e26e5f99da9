#include "ground/query/signals.h"

#include "base/find_named.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine {

std::vector<NamedSignal> named_signals(const std::vector<Layer>& layers) {
  std::vector<NamedSignal> all;
  all.reserve(built_in_signals.size() + 2 * layers.size());
  for (const std::string_view name : built_in_signals)
    all.push_back({std::string(name), {static_cast<Signal::Source>(all.size())}});
  for (int index = 0; index < std::ssize(layers); ++index) {
    const Layer& layer = layers[index];
    if (layer.name.empty()) continue;
    all.push_back({layer.name, {Signal::Source::layer, index}});
    if (layer.kind->traits().has_mark())
      all.push_back({layer.name + std::string(mark_suffix), {Signal::Source::mark, index}});
  }
  return all;
}

Signal signal_named(const Ground& ground, std::string_view name) {
  const std::vector<NamedSignal> all = named_signals(ground.definition().layers);
  return all[find_named(all, name, "signal")].signal;
}

std::vector<double> signal_values(const Ground& ground, const Signal& signal, std::span<const Site> sites,
                                  double spacing) {
  if (signal.source != Signal::Source::slope) return Sampler(ground).signals({&signal, 1}, sites, spacing);
  std::vector<Surface> surfaces(sites.size());
  ground.surfaces(sites, surfaces);
  std::vector<double> slopes(sites.size());
  std::ranges::transform(surfaces, slopes.begin(), &Surface::slope);
  return slopes;
}

}  // namespace stillpoint::engine
