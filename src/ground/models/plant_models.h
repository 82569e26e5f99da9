#pragma once

#include "ground/models/model.h"

// The plants of particular climates. Each is 1 high, and has four variants and four levels of detail.
namespace stillpoint::engine {

Model palm_model(int variant);
Model cactus_model(int variant);
Model scrub_model(int variant);
Model acacia_model(int variant);
Model birch_model(int variant);
Model kapok_model(int variant);
Model oak_model(int variant);
Model pine_model(int variant);
Model spruce_model(int variant);

}  // namespace stillpoint::engine
