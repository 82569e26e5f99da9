#pragma once

#include "ground/layers/survey.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::terrain {

/// Returns how far, in meters, the exact ground of a cell can be from the interpolation of a grid with this `spacing`.
/// That covers both the ground between the samples and the octaves that the grid leaves out. `survey` must come from
/// exact samples of the cell that are `survey_spacing` apart.
///
/// It is interval arithmetic through the layers, which starts from each kind's `steepness` and `sharpness`. Those are
/// measured, not proved. docs/layer-kinds.md, "The patch margin", has the derivation.
double sampling_margin(Sampler& sampler, const Cell& cell, const Survey& survey, double survey_spacing, double spacing);

}  // namespace stillpoint::engine::terrain
