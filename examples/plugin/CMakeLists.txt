cmake_minimum_required(VERSION 3.20)
project(divergence CXX)

find_package(dcc REQUIRED)

add_library(divergence MODULE Divergence.cpp)
target_link_libraries(divergence PRIVATE dcc::plugin)

enable_testing()
add_test(NAME lit COMMAND /usr/lib/llvm-22/bin/lit --verbose "${CMAKE_CURRENT_SOURCE_DIR}"
  "-Dtools=${dcc_PREFIX}/bin" "-Dplugin=$<TARGET_FILE:divergence>")
