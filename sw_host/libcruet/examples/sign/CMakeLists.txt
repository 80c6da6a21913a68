cmake_minimum_required(VERSION 3.18)
project(sign LANGUAGES C)

find_package(cruet 0.1 REQUIRED)
add_executable(sign sign.c)
target_link_libraries(sign cruet::cruet)
