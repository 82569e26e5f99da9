#include "ground/ground.h"

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "ground/layers/bounds.h"
#include "ground/layers/kinds/balls.h"
#include "ground/layers/overlay_kind.h"
#include "ground/query/query_cache.h"
#include "ground/query/workspace.h"
#include "ground/water/pits.h"
#include "ground/water/ponds.h"

namespace stillpoint::engine {

Ground::Ground(GroundDefinition definition, Simd simd)
    : workspaces_(std::make_shared<terrain::WorkspacePool>()),
      cache_(std::make_shared<QueryCache>()),
      edits_(definition.shape),
      brushes_(definition.shape),
      clearings_(definition.shape),
      simd_(simd),
      kernels_(&noise::gradient_kernels(simd)) {
  const std::vector<EditRequest> requests = std::exchange(definition.edits, {});
  const auto program = std::make_shared<terrain::Program>(definition);
  program_ = program;
  definition_ = std::make_shared<GroundDefinition>(std::move(definition));
  Pyramids pyramids;
  for (std::size_t index = 0; index < definition_->layers.size(); ++index) {
    if (const auto& data = definition_->layers[index].data) pyramids[index] = data;
  }
  pyramids_ = std::make_shared<Pyramids>(std::move(pyramids));
  for (int index = 0; index < std::ssize(program->layers); ++index) {
    if (const auto* overlay = program->layers[index].overlay) overlay->build(*this, index, *program);
  }
  for (const EditRequest& request : requests) {
    const auto* const flatten = std::get_if<Flatten>(&request);
    const std::shared_ptr<const Edit> edit = flatten != nullptr ? resolve(*flatten) : accept_request(request);
    insert(edit);
    if (edit->grading.after == std::ssize(program->layers)) continue;
    for (const Edit::Node& node : edit->nodes) program->edit_heights[edit->grading.after].include(node.height);
  }
  layer_bounds_ = terrain::prepare_ranges(*program);
  terrain::prepare_segment_bounds(*program);
  note_edits();

  // The bounds alone would reject worlds that never come near the limit, so samples decide when the bounds are past it.
  // A rare peak that the samples miss is clamped to `max_height`.
  const double core = shape().flat() ? -max_height : -0.9 * shape().radius();
  if (layer_bounds_.low > std::max(-max_height, core) && layer_bounds_.high < max_height) return;
  const Range sampled = sampled_range(16);
  if (sampled.low <= -max_height || sampled.high >= max_height)
    throw_error("the layers reach past the height limit of ±{} m: lower their amplitudes", max_height);
  if (sampled.low <= core)
    throw_error("the layers dig down to the body's center: lower their amplitudes, or check its radius of {} m",
                shape().radius());
}

Ground Ground::without_stones() const {
  const auto program = std::make_shared<terrain::Program>(*program_);
  for (std::size_t index = 0; index < program->layers.size(); ++index) {
    terrain::CompiledLayer& layer = program->layers[index];
    if (terrain::plain_kind<terrain::StoneKind>(layer) == nullptr) continue;
    // The layer's bounds still hold, because they always allow for no stone.
    for (terrain::Octave& octave : layer.octaves) octave.amplitude = 0.0;
    program->exact.steps[index].end = 0;
  }
  Ground next = *this;
  next.program_ = program;
  next.workspaces_ = std::make_shared<terrain::WorkspacePool>();
  next.source_id_ = unique_id();
  return next;
}

Ground Ground::with(Pyramids pyramids) const {
  Ground next = *this;
  next.pyramids_ = std::make_shared<Pyramids>(std::move(pyramids));
  next.pits_ = std::make_shared<Pits>();
  next.ponds_ = std::make_shared<Ponds>();
  next.source_id_ = unique_id();
  return next;
}

Ground Ground::requiring_tiles() const {
  Ground next = *this;
  next.requires_tiles_ = true;
  return next;
}

double Ground::geoid_at(const Site& site) const { return program_->geoid ? program_->geoid->at(site) : 0.0; }

double Ground::max_geoid_offset() const { return program_->geoid ? program_->geoid->max_undulation() : 0.0; }

double Ground::height(const Site& site) const { return Sampler(*this).height(site); }

glm::dvec3 Ground::normal(const Site& site, double scale) const {
  glm::dvec3 result;
  normals({&site, 1}, scale, {&result, 1});
  return result;
}

Surface Ground::surface(const Site& site) const {
  Surface result;
  surfaces({&site, 1}, {&result, 1});
  return result;
}

void Ground::heights(std::span<const Site> sites, std::span<double> heights) const {
  Sampler(*this).heights(sites, heights);
}

std::vector<double> Ground::heights(std::span<const Site> sites) const {
  std::vector<double> result(sites.size());
  heights(sites, result);
  return result;
}

void Ground::normals(std::span<const Site> sites, double scale, std::span<glm::dvec3> normals) const {
  constexpr std::size_t batch = noise::block_size / 4;
  std::array<glm::dmat3, batch> axes{};
  std::array<Site, 4 * batch> around;
  std::array<double, 4 * batch> found{};
  for (std::size_t start = 0; start < sites.size(); start += batch) {
    const std::size_t count = std::min(batch, sites.size() - start);
    for (std::size_t n = 0; n < count; ++n) {
      const Site& site = sites[start + n];
      axes[n] = shape().body_from_local(shape().coordinates(site));
      for (int k = 0; k < 4; ++k) around[4 * n + k] = shape().moved(site, axes[n][k / 2] * (k % 2 - 0.5) * scale);
    }
    heights(std::span(around).first(4 * count), std::span(found).first(4 * count));
    for (std::size_t n = 0; n < count; ++n) {
      const double* height = &found[4 * n];
      const double run = scale * (1.0 + height[0] * shape().curvature());
      normals[start + n] = glm::normalize(axes[n] * glm::dvec3(height[0] - height[1], height[2] - height[3], run));
    }
  }
}

std::vector<Site> Ground::data_sites() const {
  std::vector<Site> sites;
  for (const auto& [index, pyramid] : pyramids()) {
    for (const Location& node : pyramid->sample_locations()) {
      if (shape().contains(node.site)) sites.push_back({node.site.at * (shape().flat() ? 1.0 : shape().radius())});
    }
  }
  return sites;
}

Range Ground::sampled_range(int side) const {
  const auto [low, high] = std::ranges::minmax(heights(spread_sites(shape(), side)));
  return {low, high};
}

std::vector<Site> spread_sites(const Shape& shape, int side) {
  std::vector<Site> sites;
  for (int face = 0; face < shape.faces(); ++face) {
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i) {
        sites.push_back(shape.site(face, Cell{face}.face_point((i + 0.5) / side, (j + 0.5) / side)));
      }
    }
  }
  return sites;
}

}  // namespace stillpoint::engine
