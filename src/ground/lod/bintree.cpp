#include "ground/lod/bintree.h"

#include <algorithm>
#include <cmath>

#include "base/space/trigonometry.h"
#include "ground/batches.h"

namespace stillpoint::engine {

Bintree::Bintree(const Shape& shape) : shape_(shape), leaves_(roots()) {
  const double radius = shape.radius();
  glm::dvec2 around(radius, shape.flat() ? radius : 0.0);
  for (int k = 0; k < 4; ++k, around = {-around.y, around.x}) add_vertex({{around, 0.0}});
  const int north = add_vertex({{0.0, 0.0, shape.flat() ? 0.0 : radius}});
  for (int k = 0; k < 4; ++k) {
    triangles_.push_back({.corners = {north, k, (k + 1) % 4},
                          .across = {shape.flat() ? none : 4 + k, (k + 1) % 4, (k + 3) % 4},
                          .level = 0});
  }
  if (shape.flat()) return;
  const int south = add_vertex({{0.0, 0.0, -radius}});
  for (int k = 0; k < 4; ++k)
    triangles_.push_back(
        {.corners = {south, (k + 1) % 4, k}, .across = {k, 4 + (k + 3) % 4, 4 + (k + 1) % 4}, .level = 0});
}

double Bintree::base_length(int detail) const {
  return std::ldexp(shape_.radius() * (shape_.flat() ? 2.0 : pi / 2), -detail);
}

Site Bintree::between(int first, int second) const {
  const glm::dvec3 sum = vertices_[first].site.at + vertices_[second].site.at;
  return {sum * (shape_.flat() ? 0.5 : shape_.radius() / glm::length(sum))};
}

int Bintree::add_vertex(const Site& site) {
  const int vertex = allocate_slots(vertices_, free_vertices_, 1);
  vertices_[vertex].site = site;
  set_detail(vertex, 0);
  return vertex;
}

void Bintree::set_detail(int vertex, int detail) {
  Vertex& own = vertices_[vertex];
  if (std::exchange(own.detail, static_cast<std::int8_t>(detail)) != detail && !std::exchange(own.listed, true))
    changed_vertices_.push_back(vertex);
}

/// Recomputes a vertex's detail level by walking the fan of leaves around it, starting from `leaf`.
void Bintree::update_detail(int leaf, int vertex) {
  int finest = 0;
  // If the rim of a plane interrupts the fan, a second walk goes the other way.
  for (const int turn : {1, 2}) {
    int at = leaf;
    do {
      const Triangle& triangle = triangles_[at];
      finest = std::max<int>(finest, triangle.level);
      at = triangle.across[(std::ranges::find(triangle.corners, vertex) - triangle.corners.begin() + turn) % 3];
    } while (at != none && at != leaf);
    if (at == leaf) break;
  }
  set_detail(vertex, finest / 2);
}

std::vector<int> Bintree::take_changed_vertices() {
  for (const int vertex : changed_vertices_) vertices_[vertex].listed = false;
  std::erase_if(changed_vertices_, [&](int vertex) { return vertices_[vertex].detail == none; });
  return std::exchange(changed_vertices_, {});
}

void Bintree::relink(int neighbor, int from, int to) {
  if (neighbor != none) std::ranges::replace(triangles_[neighbor].across, from, to);
}

std::pair<int, int> Bintree::first_forced(int leaf) const {
  for (int added = 2;; added += 2) {
    const int other = triangles_[leaf].across[0];
    if (other == none) return {leaf, added - 1};
    if (triangles_[other].across[0] == leaf) return {leaf, added};
    leaf = other;
  }
}

void Bintree::halve(int leaf, int middle) {
  const int first = allocate_slots(triangles_, free_pairs_, 2);
  Triangle& whole = triangles_[leaf];
  const auto [apex, left, right] = whole.corners;
  const auto level = static_cast<std::int8_t>(whole.level + 1);
  whole.children = first;
  triangles_[first] = {{middle, apex, left}, {whole.across[2], none, first + 1}, leaf, none, level};
  triangles_[first + 1] = {{middle, right, apex}, {whole.across[1], first, none}, leaf, none, level};
  relink(whole.across[2], leaf, first);
  relink(whole.across[1], leaf, first + 1);
  for (const int vertex : {middle, apex, left, right})
    set_detail(vertex, std::max<int>(vertices_[vertex].detail, level / 2));
  ++leaves_;
}

void Bintree::split(int leaf) {
  const int other = triangles_[leaf].across[0];
  const int middle = add_vertex(between(triangles_[leaf].corners[1], triangles_[leaf].corners[2]));
  halve(leaf, middle);
  if (other == none) return;
  halve(other, middle);
  for (const auto& [own, facing] : {std::pair(leaf, other), std::pair(other, leaf)}) {
    triangles_[triangles_[own].children].across[1] = triangles_[facing].children + 1;
    triangles_[triangles_[own].children + 1].across[2] = triangles_[facing].children;
  }
}

bool Bintree::can_merge(int index) const {
  const auto has_leaf_children = [&](int half) {
    const int first = triangles_[half].children;
    return first != none && triangles_[first].is_leaf() && triangles_[first + 1].is_leaf();
  };
  return has_leaf_children(index) &&
         (triangles_[index].across[0] == none || has_leaf_children(triangles_[index].across[0]));
}

void Bintree::join(int index) {
  Triangle& whole = triangles_[index];
  const int first = std::exchange(whole.children, none);
  for (const int side : {0, 1}) {
    const int neighbor = whole.across[2 - side] = std::exchange(triangles_[first + side], {}).across[0];
    relink(neighbor, first + side, index);
  }
  free_pairs_.push_back(first);
  --leaves_;
}

void Bintree::merge(int index) {
  const int other = triangles_[index].across[0];
  const int middle = triangles_[triangles_[index].children].corners[0];
  vertices_[middle].detail = none;
  free_vertices_.push_back(middle);
  join(index);
  if (other != none) {
    join(other);
    update_detail(other, triangles_[other].corners[0]);
  }
  for (const int vertex : triangles_[index].corners) update_detail(index, vertex);
}

}  // namespace stillpoint::engine
