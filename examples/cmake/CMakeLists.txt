cmake_minimum_required(VERSION 3.20)
project(edges CXX)

find_package(dcc 0.1 REQUIRED)

dcc_add_kernels(stages SOURCES stages.cpp BACKENDS cpu cuda opencl vulkan)

add_executable(edges main.cpp)
target_compile_features(edges PRIVATE cxx_std_17)
target_link_libraries(edges PRIVATE stages)
