// What the host's processor is, by its architecture.

#include "runtime/cpu/Host.h"

#include <algorithm>

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

namespace dcc::runtime {
namespace {

enum Register { Eax, Ebx, Ecx, Edx };

// The bits of XCR0 that say which registers the OS saves.
constexpr uint64_t kAnyState = 0;
constexpr uint64_t kAvxState = 0x06;
constexpr uint64_t kAvx512State = 0xe6;

constexpr unsigned kExtendedLeaf = 0x80000001;
constexpr unsigned kFirstNameLeaf = 0x80000002;

struct Feature {
  std::string_view name;
  unsigned leaf;
  Register where;
  unsigned bit;
  uint64_t state;
};

constexpr Feature kFeatures[] = {
    {"sse3", 1, Ecx, bit_SSE3, kAnyState},
    {"ssse3", 1, Ecx, bit_SSSE3, kAnyState},
    {"sse4.1", 1, Ecx, bit_SSE4_1, kAnyState},
    {"sse4.2", 1, Ecx, bit_SSE4_2, kAnyState},
    {"popcnt", 1, Ecx, bit_POPCNT, kAnyState},
    {"cx16", 1, Ecx, bit_CMPXCHG16B, kAnyState},
    {"sahf", kExtendedLeaf, Ecx, bit_LAHF_LM, kAnyState},
    {"avx", 1, Ecx, bit_AVX, kAvxState},
    {"avx2", 7, Ebx, bit_AVX2, kAvxState},
    {"bmi", 7, Ebx, bit_BMI, kAnyState},
    {"bmi2", 7, Ebx, bit_BMI2, kAnyState},
    {"f16c", 1, Ecx, bit_F16C, kAvxState},
    {"fma", 1, Ecx, bit_FMA, kAvxState},
    {"lzcnt", kExtendedLeaf, Ecx, bit_LZCNT, kAnyState},
    {"movbe", 1, Ecx, bit_MOVBE, kAnyState},
    {"xsave", 1, Ecx, bit_OSXSAVE, kAnyState},
    {"avx512f", 7, Ebx, bit_AVX512F, kAvx512State},
    {"avx512bw", 7, Ebx, bit_AVX512BW, kAvx512State},
    {"avx512cd", 7, Ebx, bit_AVX512CD, kAvx512State},
    {"avx512dq", 7, Ebx, bit_AVX512DQ, kAvx512State},
    {"avx512vl", 7, Ebx, bit_AVX512VL, kAvx512State},
    {"avx512vbmi", 7, Ecx, bit_AVX512VBMI, kAvx512State},
    {"avx512vbmi2", 7, Ecx, bit_AVX512VBMI2, kAvx512State},
    {"avx512vpopcntdq", 7, Ecx, bit_AVX512VPOPCNTDQ, kAvx512State},
    {"avx512bitalg", 7, Ecx, bit_AVX512BITALG, kAvx512State},
};

/// All zero if the CPU has no such leaf.
std::array<unsigned, 4> cpuid(unsigned leaf) {
  std::array<unsigned, 4> registers = {};
  __get_cpuid_count(leaf, 0, &registers[Eax], &registers[Ebx], &registers[Ecx], &registers[Edx]);
  return registers;
}

[[gnu::target("xsave")]] uint64_t savedState() {
  return (cpuid(1)[Ecx] & bit_OSXSAVE) != 0 ? _xgetbv(0) : 0;
}

} // namespace

std::string hostCpuName() {
  std::string name;
  for (unsigned part = 0; part < 3; ++part) {
    std::array<unsigned, 4> text = cpuid(kFirstNameLeaf + part);
    name.append(reinterpret_cast<const char *>(text.data()), sizeof(text));
  }
  name.erase(name.find_last_not_of(std::string_view(" \0", 2)) + 1);
  name.erase(0, name.find_first_not_of(' '));
  return name;
}

std::vector<std::string> hostFeatures() {
  uint64_t saved = savedState();
  std::vector<std::string> names;
  for (const Feature &feature : kFeatures)
    if ((cpuid(feature.leaf)[feature.where] & feature.bit) != 0 &&
        (saved & feature.state) == feature.state)
      names.emplace_back(feature.name);
  return names;
}

bool isKnownFeature(std::string_view name) {
  return std::ranges::count(kFeatures, name, &Feature::name) > 0;
}

std::string_view hostArchitecture() { return "x86_64"; }

} // namespace dcc::runtime

#else

// Code for AArch64 uses only what Armv8.0 has.
namespace dcc::runtime {

std::string hostCpuName() { return "AArch64"; }
std::vector<std::string> hostFeatures() { return {"neon"}; }
bool isKnownFeature(std::string_view name) { return name == "neon"; }
std::string_view hostArchitecture() { return "aarch64"; }

} // namespace dcc::runtime

#endif
