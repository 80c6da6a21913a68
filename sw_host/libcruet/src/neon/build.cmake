# The Neon back end. Only aes.c gets the AES flag, so one binary runs on any 64-bit Arm.
include(CheckSymbolExists)
check_symbol_exists(__AARCH64EL__ "" CRUET_TARGET_IS_AARCH64)
if(NOT CRUET_TARGET_IS_AARCH64)
  return()
endif()

target_compile_definitions(cruet_objects PRIVATE CRUET_WITH_NEON)
target_sources(cruet_objects PRIVATE
  src/neon/aes.c src/neon/engines.c src/neon/kernels.c src/neon/products.c src/neon/tables.c)
set_source_files_properties(src/neon/aes.c PROPERTIES COMPILE_OPTIONS -march=armv8-a+crypto)

# Scheduling before register allocation makes GCC spill the sums of a tile.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set_source_files_properties(src/neon/products.c PROPERTIES COMPILE_OPTIONS -fno-schedule-insns)
endif()
