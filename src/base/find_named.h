#pragma once

#include <string>
#include <vector>

#include "base/errors.h"
#include "base/spelling.h"

namespace stillpoint::engine {

/// Returns the index of the element with this name. If there is none, it throws a `NotFound` that lists the known
/// names.
template <class Named>
std::size_t find_named(const std::vector<Named>& elements, std::string_view name, std::string_view what) {
  constexpr std::size_t max_listed = 20;
  std::string known;
  for (std::size_t index = 0; index < elements.size(); ++index) {
    if (elements[index].name == name) return index;
    if (index < max_listed) known += (index == 0 ? "choose from " : ", ") + elements[index].name;
  }
  if (elements.size() > max_listed) {
    std::vector<std::string_view> names;
    names.reserve(elements.size());
    for (const Named& element : elements) names.emplace_back(element.name);
    known = "did you mean '" + std::string(nearest_word(name, names)) + "'? Or " + known + " and " +
            std::to_string(elements.size() - max_listed) + " more";
  }
  throw_error<NotFound>("the world has no {} '{}': {}", what, name, elements.empty() ? "add one to its file" : known);
}

}  // namespace stillpoint::engine
