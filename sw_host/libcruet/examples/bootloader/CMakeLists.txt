# Configure with --toolchain, naming libcruet's cmake/cortex-m4.cmake.
cmake_minimum_required(VERSION 3.18)
project(cruet_bootloader LANGUAGES C ASM)

set(CRUET_INSTANCES uov-r3-Ip-pkc-skc CACHE STRING "The one algorithm that images are signed with")
set(CRUET_OPERATIONS verify CACHE STRING "")
set(PUBLIC_KEY "" CACHE FILEPATH "The vendor's public key or certificate, in any format")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_subdirectory(../.. libcruet EXCLUDE_FROM_ALL)

include(public_key.cmake)
write_raw_public_key("${PUBLIC_KEY}" "${CRUET_INSTANCES}" public_key.bin)
set_source_files_properties(public_key.S PROPERTIES
  OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/public_key.bin)

add_executable(bootloader.elf check_image.c mps2.c public_key.S)
target_compile_options(bootloader.elf PRIVATE -Os -Wall -Wextra -Werror)
target_link_libraries(bootloader.elf PRIVATE cruet::cruet_static)
target_link_options(bootloader.elf PRIVATE
  -nostartfiles -T${CMAKE_CURRENT_SOURCE_DIR}/mps2.ld -Wl,--gc-sections,--print-memory-usage)
