# The OpenSSL 3 provider: one module, with libcruet inside it.
cmake_minimum_required(VERSION 3.18)
project(cruet_provider LANGUAGES C)

if(CRUET_INSTANCES)
  message(FATAL_ERROR "The provider needs every instance, to tell UOV's rounds apart")
endif()

find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
add_subdirectory(../libcruet libcruet EXCLUDE_FROM_ALL)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wvla -Wmissing-prototypes
                    $<$<BOOL:${CRUET_WERROR}>:-Werror>)

add_library(cruet_provider MODULE
  src/address.c src/agent.c src/connection.c src/decoder.c src/der.c src/encoder.c
  src/encrypted.c src/key.c src/keymgmt.c src/message.c src/passphrase.c src/process.c
  src/provider.c src/request.c src/sealed.c src/signature.c src/store.c src/tls.c src/turn.c
  src/types.c)
set_target_properties(cruet_provider PROPERTIES PREFIX "" OUTPUT_NAME cruet)
target_compile_definitions(cruet_provider PRIVATE _GNU_SOURCE OPENSSL_NO_DEPRECATED)
target_link_libraries(cruet_provider PRIVATE cruet_static OpenSSL::Crypto Threads::Threads)
# A program that loads the module may have a libcruet of its own.
target_link_options(cruet_provider PRIVATE LINKER:--exclude-libs,ALL)

# Only the `openssl` program knows where its library looks for modules.
set(CRUET_MODULES_DIR "" CACHE PATH "Where to install cruet.so; by default where OpenSSL looks")
if(NOT CRUET_MODULES_DIR)
  find_program(OPENSSL_PROGRAM openssl HINTS ${OPENSSL_INCLUDE_DIR}/../bin REQUIRED)
  execute_process(COMMAND ${OPENSSL_PROGRAM} info -modulesdir
                  OUTPUT_VARIABLE CRUET_MODULES_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
install(TARGETS cruet_provider LIBRARY DESTINATION ${CRUET_MODULES_DIR})
