# The provider under the sanitizers, and the programs that load it.
cmake_minimum_required(VERSION 3.18)
project(cruet_provider_tests LANGUAGES C)

find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_subdirectory(../.. provider)
target_compile_options(cruet_provider PRIVATE -fsanitize=fuzzer-no-link
                       -fno-sanitize-coverage=stack-depth)

foreach(program api fuzz sharing)
  add_executable(${program} ${program}.c)
  set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON) # the module calls the run time
  target_compile_options(${program} PRIVATE -Wall -Wextra -Wshadow -Werror)
  target_link_libraries(${program} OpenSSL::Crypto Threads::Threads)
endforeach()
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
