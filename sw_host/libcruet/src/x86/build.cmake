# The AVX2 and GFNI back ends. Only these files get the flags, so one binary runs on any x86-64.
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$"
   OR NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  return()
endif()

option(CRUET_EMULATE_GFNI "Run the GFNI back end through SIMDe, to test it on any AVX2 processor" OFF)

set(avx2_flags -mavx2 -maes -mbmi -mbmi2)
set(avx2_sources src/x86/aesni.c src/x86/avx2.c src/x86/common.c src/x86/keccak.c src/x86/tower.c)
set(gfni_sources src/x86/gfni.c)
if(CRUET_EMULATE_GFNI)
  target_compile_definitions(cruet_objects PRIVATE CRUET_EMULATE_GFNI)
  set(gfni_flags ${avx2_flags})
else()
  list(APPEND gfni_sources src/x86/vaes.c)
  set(gfni_flags ${avx2_flags} -mgfni -mvaes)
endif()

target_sources(cruet_objects PRIVATE src/x86/engines.c ${avx2_sources} ${gfni_sources})
target_compile_definitions(cruet_objects PRIVATE CRUET_WITH_X86)
set_source_files_properties(${avx2_sources} PROPERTIES COMPILE_OPTIONS "${avx2_flags}")
set_source_files_properties(${gfni_sources} PROPERTIES COMPILE_OPTIONS "${gfni_flags}")
