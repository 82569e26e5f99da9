stillpoint_module(ground FOLDERS . drainage drawing edits elevation features file landforms layers layers/kinds lod materials mesh models
  noise query scatter water USES base NEEDS highway)

# Highway includes its file several times over, and the layer kinds use the same private names for the same roles.
file(GLOB compiled_alone noise/*.cpp layers/kinds/*.cpp)
set_source_files_properties(${compiled_alone} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
stillpoint_loops(drainage/*.cpp noise/gradient_*.cpp noise/lattice.cpp noise/stripes.cpp layers/kinds/*.cpp layers/evaluate.cpp
  layers/segment_bounds.cpp layers/tier.cpp materials/material_blend.cpp materials/shading.cpp query/site_batch.cpp)

file(GLOB presets ${PROJECT_SOURCE_DIR}/presets/*.toml)
stillpoint_embed(stillpoint_ground ${presets})
