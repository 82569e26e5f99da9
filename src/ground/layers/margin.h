#pragma once

#include "ground/layers/survey.h"
#include "ground/query/sampler.h"

namespace stillpoint::engine::terrain {

/// The most that a cell's ground strays from what a grid over it suggests: between the samples, and by the octaves
/// that a grid of this `spacing` leaves out. The survey is of the exact ground, on a grid of `survey_spacing`.
///
/// It is interval arithmetic through the layers, on each kind's `steepness` and `sharpness`. Those are estimates, with
/// room to spare, and not proved: the tests hold them against dense samples.
double sampling_margin(Sampler& sampler, const Cell& cell, const Survey& survey, double survey_spacing, double spacing);

}  // namespace stillpoint::engine::terrain
