# Configure with --toolchain, naming libcruet's cmake/cortex-m4.cmake.
cmake_minimum_required(VERSION 3.18)
project(cruet_stm32l4r5 LANGUAGES C ASM)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_subdirectory(../.. libcruet EXCLUDE_FROM_ALL)

add_executable(example.elf board.c example.c)
target_compile_options(example.elf PRIVATE -Wall -Wextra -Werror)
target_link_libraries(example.elf PRIVATE cruet::cruet_static)
target_link_options(example.elf PRIVATE
  -nostartfiles -T${CMAKE_CURRENT_SOURCE_DIR}/stm32l4r5.ld -Wl,--gc-sections,--print-memory-usage)
