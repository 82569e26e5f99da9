# The npm package's WebAssembly module and its loader, which are left among the package's sources as core.wasm and core.js.
add_executable(stillpoint_wasm)
stillpoint_sources(stillpoint_wasm core/*.cpp)
stillpoint_flags(stillpoint_wasm)
target_link_libraries(stillpoint_wasm PRIVATE stillpoint_api_ground stillpoint_ground embind)
set_target_properties(stillpoint_wasm PROPERTIES OUTPUT_NAME core RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/src)
target_link_options(stillpoint_wasm PRIVATE
  -sMODULARIZE -sEXPORT_ES6 -sINCOMING_MODULE_JS_API=instantiateWasm
  # The package reads the module itself, so the loader needs nothing of Node's, which would trouble bundlers.
  -sENVIRONMENT=web -sFILESYSTEM=0
  # A page's content security policy may forbid eval.
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT
  -Wno-version-check -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=4MB)
