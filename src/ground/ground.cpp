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
      simd_(simd),
      kernels_(&noise::gradient_kernels(simd)) {
  const std::vector<Flatten> flattens = std::exchange(definition.flattens, {});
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
  for (const Flatten& flatten : flattens) {
    const std::shared_ptr<const Edit> edit = resolve(flatten);
    edits_ = edits_.with(edit);
    if (flatten.grading.after == std::ssize(program->layers)) continue;
    for (const Edit::Node& node : edit->nodes) program->edit_heights[flatten.grading.after].include(node.height);
  }
  layer_bounds_ = terrain::prepare_ranges(*program);
  terrain::prepare_segment_bounds(*program);
  set_edits(edits_);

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

std::shared_ptr<const Edit> Ground::resolve(const Flatten& flatten) const {
  const std::vector<Site> sites = checked_sites(shape(), flatten);
  std::vector<double> natural(sites.size());
  if (std::ranges::any_of(flatten.path, [](const Flatten::Point& point) { return !point.height; })) {
    Sampler(*this).heights_after(flatten.grading.after, sites, natural);
  }
  return std::make_shared<Edit>(shape(), flatten, natural);
}

std::shared_ptr<const Edit> Ground::accept(Flatten flatten) const {
  flatten.grading.after = static_cast<int>(definition_->layers.size());
  return resolve(flatten);
}

std::shared_ptr<const Edit> Ground::accept(const Grading& grading, std::span<const Edit::Node> nodes) const {
  Flatten flatten{.grading = grading};
  for (const Edit::Node& node : nodes) {
    Site site = shape().locate(node.center).site;
    if (shape().flat()) site.at = glm::clamp(site.at, -shape().radius(), shape().radius());
    flatten.path.push_back({shape().coordinates(site), node.height});
  }
  Edit edit = *accept(flatten);
  // The exact centers replace the recomputed ones, unless the body has since been given another size.
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    if (glm::length(nodes[k].center - edit.nodes[k].center) < 0.001) edit.nodes[k].center = nodes[k].center;
  }
  return std::make_shared<Edit>(std::move(edit));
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

Ground Ground::with_edits(terrain::EditIndex edits) const {
  Ground next = *this;
  next.set_edits(std::move(edits));
  return next;
}

void Ground::set_edits(terrain::EditIndex edits) {
  edits_ = std::move(edits);
  edits_id_ = unique_id();
  pits_ = std::make_shared<Pits>();
  ponds_ = std::make_shared<Ponds>();
  height_bounds_ = layer_bounds_;
  height_bounds_.include(edits_.heights());
}

Ground Ground::with(const std::shared_ptr<const Edit>& edit) const { return with_edits(edits_.with(edit)); }

Ground Ground::without(const std::shared_ptr<const Edit>& edit) const { return with_edits(edits_.without(edit)); }

Ground Ground::with(Pyramids pyramids) const {
  Ground next = *this;
  next.pyramids_ = std::make_shared<Pyramids>(std::move(pyramids));
  next.pits_ = std::make_shared<Pits>();
  next.ponds_ = std::make_shared<Ponds>();
  next.source_id_ = unique_id();
  return next;
}

Ground Ground::without_edits() const { return with_edits(terrain::EditIndex(shape())); }

Ground Ground::requiring_tiles() const {
  Ground next = *this;
  next.requires_tiles_ = true;
  return next;
}

terrain::EditIndex Ground::differences(const Ground& other) const {
  terrain::EditIndex changes = edits_.differences(other.edits_);
  // An edit may fill or drain the ponds beside it.
  const auto edited = program_->drainage ? changes.edits() : std::vector<std::shared_ptr<const Edit>>();
  for (const Ground* ground : {this, &other}) {
    for (const auto& pad : pads_around(*ground, edited)) {
      if (std::ranges::find(edited, pad) == edited.end() &&
          ponds().level_of(*this, pad) != other.ponds().level_of(other, pad))
        changes = changes.without(pad).with(pad);
    }
  }
  // An edit may let the sea into the pits that it is joined to, or shut it out.
  for (const Ground* ground : {this, &other}) {
    if (changes.empty() || !may_have_pits(*ground)) continue;
    const std::vector changed = changes.edits();
    const std::vector joined = joined_pits(*ground, changed);
    for (const auto& pit : std::span(joined).subspan(changed.size())) {
      const auto is_dry = [&](const Ground& one) { return may_have_pits(one) && !one.pits().is_flooded(one, pit); };
      if (is_dry(*this) != is_dry(other)) changes = changes.with(pit);
    }
  }
  for (const auto& [index, pyramid] : pyramids()) {
    const auto& twin = other.pyramids().at(index);
    for (const Cell& cell : pyramid == twin ? std::vector<Cell>() : pyramid->differences(*twin)) {
      const elevation::Layout layout = pyramid->summary().layout(shape());
      Site middle = layout.middle(cell);
      // A tile may reach past the rim of a plane.
      if (shape().flat()) middle.at = glm::clamp(middle.at, -shape().radius(), shape().radius());
      const double radius = layout.cell_width(cell.level) + 2.0 * program_->layers[index].slope_step;
      const Flatten pad{{{shape().coordinates(middle)}}, {.radius = radius}};
      changes = changes.with(std::make_shared<Edit>(shape(), pad, std::array{0.0}));
    }
  }
  return changes;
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
