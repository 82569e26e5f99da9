#include <algorithm>

#include "api/state.h"
#include "world/casts.h"

namespace stillpoint {
namespace {

/// The objects hold still for this many rays at a time. The ground, which takes far longer, needs no lock.
constexpr std::size_t batch = 4096;

/// Calls `keep(k, hit)` for the cast that `make(k)` gives, for each k below `count`.
template <class Make, class Keep>
void run_casts(WorldState& state, std::size_t count, const Make& make, const Keep& keep) {
  std::vector<engine::Cast> casts;
  std::vector<engine::CastHit> hits;
  for (std::size_t start = 0; start < count; start += batch) {
    casts.resize(std::min(batch, count - start));
    hits.assign(casts.size(), {});
    for (std::size_t k = 0; k < casts.size(); ++k) casts[k] = make(start + k);
    auto lock = state.read();
    const auto snapshot = state.snapshot();
    const engine::Heavens heavens{snapshot->exact_bodies, state.world.time};
    cast_at_objects(heavens, state.world.objects, casts, hits);
    lock.unlock();
    cast_at_ground(heavens, casts, hits);
    if (snapshot->edit_check) snapshot->edit_check->require(heavens, casts, hits);
    for (std::size_t k = 0; k < casts.size(); ++k) keep(start + k, hits[k]);
  }
}

}  // namespace

Hit World::cast(const Ray& ray) const {
  Hit hit;
  cast({&ray, 1}, {&hit, 1});
  return hit;
}

void World::cast(std::span<const Ray> rays, std::span<Hit> hits) const {
  check_batch(rays.size(), hits.size());
  const auto make = [&](std::size_t k) {
    const Ray& ray = rays[k];
    engine::Cast cast{in(ray.frame),  in(ray.origin), in(ray.direction), ray.range,     ray.radius,
                      in(ray.ignore), ray.objects,    ray.sea,           ray.tolerance, ray.scatter};
    try {
      check_cast(cast, state_->world.bodies.size());
    } catch (const Error& error) {
      throw Error(fmt::format("ray {}: {}", k, error.what()));
    }
    return cast;
  };
  run_casts(*state_, rays.size(), make, [&](std::size_t k, const engine::CastHit& hit) {
    hits[k] = {static_cast<Hit::What>(hit.what),
               hit.distance,
               out(hit.position),
               out(hit.normal),
               hit.body,
               {out(hit.where), hit.height},
               out(hit.object),
               hit.tag,
               static_cast<ScatterKind>(hit.kind)};
  });
}

bool World::line_of_sight(const SightLine& line, Frame frame) const {
  return lines_of_sight({&line, 1}, frame).front();
}

std::vector<bool> World::lines_of_sight(std::span<const SightLine> lines, Frame frame) const {
  std::vector<bool> clear(lines.size());
  run_casts(
      *state_, lines.size(),
      [&](std::size_t k) { return sight_line(state_->checked(frame), in(lines[k].from), in(lines[k].to)); },
      [&](std::size_t k, const engine::CastHit& hit) { clear[k] = hit.what == engine::CastHit::What::nothing; });
  return clear;
}

}  // namespace stillpoint
