// The functions of `Ground` that accept, add, remove and compare edits.

#include <algorithm>
#include <utility>

#include "base/checks.h"
#include "base/errors.h"
#include "ground/edits/brush.h"
#include "ground/edits/clearing.h"
#include "ground/elevation/pyramid.h"
#include "ground/query/sampler.h"
#include "ground/water/pits.h"
#include "ground/water/ponds.h"

namespace stillpoint::engine {
namespace {

/// A material that has a color gives it to an edit that names the material and no color.
Grading with_material_color(Grading grading, const Materials& materials) {
  if (grading.surface && !grading.color) grading.color = materials[static_cast<int>(*grading.surface)].color;
  return grading;
}

}  // namespace

void Ground::check_surface(const Grading& grading) const {
  if (const auto count = std::ssize(*definition_->materials);
      grading.surface && static_cast<int>(*grading.surface) >= count)
    throw_error("the surface is {}: give one of the world's materials, from 0 to {}",
                static_cast<int>(*grading.surface), count - 1);
}

std::shared_ptr<const Edit> Ground::resolve(const Flatten& flatten) const {
  check_surface(flatten.grading);
  const std::vector<Site> sites = checked_sites(shape(), flatten);
  std::vector<double> natural(sites.size());
  if (std::ranges::any_of(flatten.path, [](const Flatten::Point& point) { return !point.height; })) {
    Sampler(*this).heights_after(flatten.grading.after, sites, natural);
  }
  const auto edit = std::make_shared<Edit>(shape(), flatten, natural);
  edit->grading = with_material_color(edit->grading, *definition_->materials);
  return edit;
}

std::shared_ptr<const Edit> Ground::accept(Flatten flatten) const {
  flatten.grading.after = static_cast<int>(definition_->layers.size());
  return resolve(flatten);
}

std::shared_ptr<const Edit> Ground::accept_request(EditRequest request) const {
  Grading& grading = grading_of(request);
  grading.after = static_cast<int>(definition_->layers.size());
  check_surface(grading);
  if (std::holds_alternative<Brush>(request) && grading.surface && !grading.color)
    grading.color = paint_color((*definition_->materials)[static_cast<int>(*grading.surface)]);
  if (const auto* const brush = std::get_if<Brush>(&request)) return accept_brush(*this, *brush);
  if (const auto* const flatten = std::get_if<Flatten>(&request)) return resolve(*flatten);
  Edit edit = *accept_clearing(*this, std::get<Clearing>(request));
  edit.grading.after = grading.after;
  return std::make_shared<Edit>(std::move(edit));
}

std::shared_ptr<const Edit> Ground::accept_again(Edit edit) const {
  Flatten flatten{.grading = edit.grading};
  for (const Edit::Node& node : edit.nodes) {
    Site site = shape().locate(node.center).site;
    if (shape().flat()) site.at = glm::clamp(site.at, -shape().radius(), shape().radius());
    flatten.path.push_back({shape().coordinates(site), node.height});
  }
  if (edit.kind == EditKind::brush) check_brush(shape(), edit.grading, edit.amount, edit.smooth);
  if (edit.kind == EditKind::clearing)
    flatten.grading.radius =
        std::min(check_range("the radius", edit.grading.radius, 0.01, max_clearing_radius), shape().radius());
  const std::shared_ptr<const Edit> checked = accept(flatten);
  edit.id = checked->id;
  edit.grading.after = checked->grading.after;
  edit.grading.falloff = edit.kind == EditKind::flatten ? checked->grading.falloff
                         : edit.kind == EditKind::brush ? stroke_overhang(edit.grading.radius)
                                                        : 0.0;
  // The exact centers are kept, unless the body has since been given another size.
  for (std::size_t k = 0; k < edit.nodes.size(); ++k) {
    if (glm::length(edit.nodes[k].center - checked->nodes[k].center) >= 0.001)
      edit.nodes[k].center = checked->nodes[k].center;
  }
  if (!edit.smoothing.empty()) {
    const auto is_too_large = [](std::int32_t offset) {
      return std::abs(offset * terrain::meters_per_offset) > terrain::max_brush_amount;
    };
    if (edit.kind != EditKind::brush || edit.smoothing.size() != terrain::StrokeLattice(shape(), edit).size() ||
        std::ranges::any_of(edit.smoothing, is_too_large))
      throw Error("a stroke's smoothing does not fit its place on this body");
  }
  return std::make_shared<Edit>(std::move(edit));
}

void Ground::insert(const std::shared_ptr<const Edit>& edit) {
  if (edit->kind != EditKind::brush && edit->grading.sequence != 0) others_ = others_.with(edit);
  if (edit->kind == EditKind::brush) {
    brushes_ = brushes_.with(edit, edits_);
  } else if (edit->kind == EditKind::clearing) {
    clearings_ = clearings_.with(edit);
  } else {
    const terrain::EditIndex before = std::exchange(edits_, edits_.with(edit));
    brushes_ = brushes_.reordered(*edit, before, edits_);
  }
}

void Ground::note_edits() {
  edits_id_ = unique_id();
  pits_ = std::make_shared<Pits>();
  ponds_ = std::make_shared<Ponds>();
  height_bounds_ = layer_bounds_;
  height_bounds_.include(edits_.heights());
  const Range offsets = brushes_.bounds().offsets;
  height_bounds_ =
      Range{height_bounds_.low + offsets.low, height_bounds_.high + offsets.high}.clipped_to({-max_height, max_height});
}

Ground Ground::with(const std::shared_ptr<const Edit>& edit) const {
  Ground next = *this;
  next.insert(edit);
  next.note_edits();
  return next;
}

Ground Ground::with_clearings(std::span<const std::shared_ptr<const Edit>> clearings) const {
  Ground next = *this;
  next.clearings_ = clearings_.with(clearings);
  next.edits_id_ = unique_id();
  return next;
}

Ground Ground::without(const std::shared_ptr<const Edit>& edit) const {
  Ground next = *this;
  next.others_ = others_.without(edit->grading.sequence);
  if (edit->kind == EditKind::brush) {
    next.brushes_ = brushes_.without(edit, edits_);
  } else if (edit->kind == EditKind::clearing) {
    next.clearings_ = clearings_.without(edit);
  } else {
    next.edits_ = edits_.without(edit);
    next.brushes_ = brushes_.reordered(*edit, edits_, next.edits_);
  }
  next.note_edits();
  return next;
}

Ground Ground::without_edits() const {
  Ground next = *this;
  next.edits_ = next.clearings_ = terrain::EditIndex(shape());
  next.brushes_ = terrain::BrushTiles(shape());
  next.others_ = {};
  next.note_edits();
  return next;
}

std::vector<std::shared_ptr<const Edit>> Ground::all_edits() const {
  std::vector<std::shared_ptr<const Edit>> all = edits_.edits();
  brushes_.strokes().for_each(0, [&](const auto& stroke) { all.push_back(stroke); });
  std::ranges::copy_if(clearings_.edits(), std::back_inserter(all),
                       [](const auto& edit) { return edit->obstacles.empty(); });
  std::ranges::stable_sort(all, {}, [](const auto& edit) { return edit->grading.sequence; });
  return all;
}

std::shared_ptr<const Edit> Ground::find_edit(std::uint64_t sequence) const {
  if (std::shared_ptr<const Edit> stroke = brushes_.strokes().find(sequence)) return stroke;
  return others_.find(sequence);
}

terrain::EditIndex Ground::differences(const Ground& other) const {
  terrain::EditIndex changes = edits_.differences(other.edits_).with(brushes_.differences(other.brushes_));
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
  return changes.with(clearings_.differences(other.clearings_).edits());
}

}  // namespace stillpoint::engine
