# find_package(dcc) gives the targets dcc::dcc, dcc::opt, dcc::runtime and dcc::plugin, and the
# function dcc_add_kernels. docs/build-systems.md describes them.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(dcc_FOUND FALSE)
  set(dcc_NOT_FOUND_MESSAGE "dcc needs CMake 3.20 or later")
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Debian's /lib is a link to /usr/lib.
get_filename_component(dcc_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(dcc_PREFIX "${dcc_PREFIX}/../../.." ABSOLUTE)

if(NOT TARGET dcc::dcc)
  add_executable(dcc::dcc IMPORTED)
  set_target_properties(dcc::dcc PROPERTIES IMPORTED_LOCATION "${dcc_PREFIX}/bin/dcc")
  add_executable(dcc::opt IMPORTED)
  set_target_properties(dcc::opt PROPERTIES IMPORTED_LOCATION "${dcc_PREFIX}/bin/dcc-opt")

  set(_dcc_lib "${dcc_PREFIX}/lib")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    string(APPEND _dcc_lib "/aarch64-linux-gnu")
  endif()
  add_library(dcc::runtime SHARED IMPORTED)
  set_target_properties(dcc::runtime PROPERTIES
    IMPORTED_LOCATION "${_dcc_lib}/libdcc-runtime.so"
    IMPORTED_SONAME libdcc-runtime.so
    INTERFACE_INCLUDE_DIRECTORIES "${dcc_PREFIX}/include")
  unset(_dcc_lib)

  # A plugin takes dcc's own code from the program that loads it.
  add_library(dcc::plugin INTERFACE IMPORTED)
  set_target_properties(dcc::plugin PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${dcc_PREFIX}/include/dcc;/usr/lib/llvm-22/include"
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_COMPILE_DEFINITIONS NDEBUG
    INTERFACE_LINK_LIBRARIES "/usr/lib/llvm-22/lib/libMLIR.so;/usr/lib/llvm-22/lib/libLLVM.so")
endif()

# dcc_add_kernels(NAME SOURCES file... [BACKENDS name...] [NAMESPACE name] [DEFINITIONS macro...]
#                 [INCLUDE_DIRECTORIES folder...] [OPTIONS flag...])
#
# Makes a static library NAME. What links to it can include STEM.h for each source.
function(dcc_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE"
    "SOURCES;BACKENDS;DEFINITIONS;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: dcc_add_kernels(NAME SOURCES file... [BACKENDS name...] ...)")
  endif()

  list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE flags)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND flags "-I${folder}")
  endforeach()
  if(arg_BACKENDS)
    list(JOIN arg_BACKENDS "," backends)
    list(APPEND flags "--backends=${backends}")
  endif()
  if(arg_NAMESPACE)
    list(APPEND flags "--namespace=${arg_NAMESPACE}")
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    list(APPEND flags --target=aarch64-linux-gnu)
  endif()
  if(CMAKE_SYSROOT)
    list(APPEND flags "--sysroot=${CMAKE_SYSROOT}")
  endif()

  get_target_property(dcc dcc::dcc IMPORTED_LOCATION)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.dcc")
  file(MAKE_DIRECTORY "${folder}")
  set(outputs)
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(stem "${source}" NAME_WLE)
    set(stem "${folder}/${stem}")
    if("${stem}.o" IN_LIST outputs)
      message(FATAL_ERROR "two sources of ${name} would both write ${stem}.h")
    endif()
    add_custom_command(
      OUTPUT "${stem}.o" "${stem}.h"
      COMMAND "${dcc}" "${source}" -o "${stem}.o" --header "${stem}.h" -MD -MF "${stem}.d"
              ${flags} ${arg_OPTIONS}
      DEPENDS "${source}" "${dcc}-compiler"
      DEPFILE "${stem}.d"
      VERBATIM)
    list(APPEND outputs "${stem}.o" "${stem}.h")
  endforeach()

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(language C)
  if(CXX IN_LIST languages)
    set(language CXX)
  endif()
  add_library(${name} STATIC ${outputs})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} INTERFACE dcc::runtime)
endfunction()

cmake_policy(POP)
