#include "probe.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

PROBE(algorithms) {
  std::array<int, 8> a, b{};
  std::iota(a.begin(), a.end(), seed % 10);
  std::fill(b.begin() + 1, b.end(), seed);
  std::copy(a.begin(), a.begin() + seed % 5, b.begin());
  std::reverse(b.begin(), b.end());
  std::swap(a[0], b.at(7));
  std::transform(b.begin(), b.end(), b.begin(), [](int x) { return x % 17; });
  unsigned char bytes[9];
  std::fill_n(bytes, 9, (unsigned char)seed);
  assert(seed >= 0);
  auto [low, high] = std::minmax({seed, 20, b[2]});
  return Trace()(
      std::accumulate(b.begin(), b.end(), 0),
      std::lower_bound(a.begin() + 1, a.end(), 9) - a.begin(),
      *std::max_element(b.begin(), b.end()), std::clamp(seed, 5, 30), low, high, a == b, a < b,
      std::count_if(
          b.rbegin(), b.rend(), [](int x) { return x % 2; }),
      bytes[seed % 9], std::inner_product(a.begin(), a.end(), b.begin(), 0), std::gcd(seed, 360),
      std::find(b.begin(), b.end(), 3) - b.begin(), std::span<int>(a).subspan(2)[seed % 6],
      std::ranges::min(b), std::invoke(std::plus<>(), seed, 1));
}

static std::optional<std::pair<int, float>> halve(int x) {
  if (x % 2)
    return std::nullopt;
  return std::pair(x / 2, x * 0.25f);
}

PROBE(vocabulary) {
  auto half = halve(seed);
  std::optional<int> maybe;
  if (seed % 3)
    maybe = seed;
  if (seed % 5 == 0)
    maybe.reset();
  std::tuple<char, long, double> triple('a', seed, 2.5);
  auto [letter, number, real] = triple;
  int x = 0, y = 0;
  std::tie(x, std::ignore, y) = std::make_tuple(seed, 1, 2);
  constexpr std::string_view text = "kernel";
  return Trace()(
      half ? half.value().first + half->second : -1, maybe.value_or(-2), letter, number, real * 2,
      x, std::exchange(y, 7), y, std::apply([](auto... v) { return (v + ...); }, triple),
      std::pair(seed % 2, 1) < std::pair(1, seed % 3), text[seed % text.size()],
      std::numeric_limits<int16_t>::min(), std::numeric_limits<float>::infinity() > 1e38f);
}

PROBE(variants) {
  std::variant<int, float, std::array<short, 3>> value = seed;
  if (seed % 3 == 1)
    value = seed * 0.5f;
  else if (seed % 3 == 2)
    value.emplace<2>()[1] = short(seed);
  auto copy = value;
  std::string_view name = seed % 2 ? "odd" : "even";
  return Trace()(std::visit([](const auto &held) { return sizeof held; }, copy), name.size(),
                 copy.index() == 1 ? std::get<float>(copy) * 2 : 0,
                 copy.index() == 2 ? std::get<2>(copy)[1] : 0);
}

PROBE(integers) {
  uint32_t u = seed * 2654435761U;
  uint64_t w = u * 0x9E3779B97F4A7C15;
  int sum, product;
  uint64_t wide;
  unsigned difference;
  Trace t;
  t(__builtin_add_overflow(int(u), int(w), &sum),
    __builtin_mul_overflow(int(u) >> 14, -seed * 9, &product));
  t(__builtin_mul_overflow(w >> 30, u, &wide), __builtin_sub_overflow(u, unsigned(w), &difference));
  int8_t narrow = int8_t(seed);
  narrow += 100;
  ++narrow;
  narrow *= 0.5;
  return t(sum, product, wide, difference, narrow, std::popcount(w), std::countl_zero(u),
           std::countr_zero(w), std::rotl(u, seed), std::bit_ceil(unsigned(seed)),
           std::bit_width(u), __builtin_bswap32(u), __builtin_bswap64(w),
           __builtin_bitreverse16(uint16_t(u)), __builtin_rotateright64(w, seed),
           __builtin_ffs(seed), __builtin_parity(u), std::abs(50 - seed),
           std::llabs(int64_t(w) / 2), std::bit_cast<int>(float(seed)), dc::popcount(narrow),
           dc::clz(uint16_t(seed | 1)), dc::ctz(uint8_t(seed)));
}

PROBE(exact_math) {
  float x = float(seed - 20) / 4, special = seed % 3 == 0   ? NAN
                                            : seed % 3 == 1 ? -INFINITY
                                                            : 1e-41f;
  int exponent, tinyExponent;
  double whole;
  Trace t;
  t(std::frexp(x, &exponent) * 65536, std::frexp(seed * 1e-42f, &tinyExponent) * 65536,
    std::modf(double(x), &whole) * 4);
  return t(exponent, tinyExponent, whole, std::lround(x), std::lrint(x), std::nearbyint(x),
           // NOLINTNEXTLINE(performance-type-promotion-in-math-fn): tests the double form
           floorf(x), ceil(x), std::copysign(3.0f, x), std::fmod(x, 3.0f) * 4,
           std::fdim(x, 1.0f) * 4, std::fmax(x, special), std::signbit(x), std::isnan(special),
           std::isinf(special), std::isfinite(special), std::fpclassify(special),
           dc::bit_cast<int>(std::ldexp(x, seed % 400 - 200)), std::isless(x, special),
           std::numbers::pi * 1000);
}

/// Whether two values agree to a few units in the last place of a float.
static bool near(std::complex<double> a, std::complex<double> b) {
  return std::abs(a - b) <= 1e-5 * std::abs(b);
}

PROBE(complex_numbers) {
  std::complex<float> z(seed % 9 - 4, seed % 7 + 1), w{2, -1};
  std::complex<float> product = z * w + 1.0f - std::conj(z) * 2.0f;
  product *= -w;
  std::complex<float> root = std::sqrt(z);
  return Trace()(product.real(), product.imag(), std::norm(z), z == w, near(z / w * w, z),
                 near(root * root, z), root.real() >= 0, near(std::exp(std::log(z)), z),
                 near(std::polar(std::abs(z), std::arg(z)), z),
                 near(std::hypot(3e30f * (seed + 1), 4e30f * (seed + 1)), 5e30 * (seed + 1)),
                 near(std::hypot(3e-30f * seed, 4e-30f * seed), 5e-30 * seed));
}

PROBE(vectors) {
  dc::vec<int, 3> a(seed, 2, -3);
  dc::vec<float, 3> b = dc::convert<float>(a * 2 + 1) / 2.0f;
  b += dc::floor(1 - b);
  a[seed % 3] <<= 2;
  dc::vec<uint8_t, 3> bytes = dc::saturate_cast<uint8_t>(dc::clamp(a, -1, 300));
  dc::half h = dc::half(seed % 100) / 4 + 1;
  auto [x, y, z] = dc::max(-a, dc::abs(a) % 5);
  // NOLINTNEXTLINE(misc-redundant-expression): tests operator==
  return Trace()(b.x * 2, b[seed % 3] * 2, bytes.x, bytes.z, a == a, a != -a, x, y, z, h * 4,
                 dc::min(h, 7), dc::max(seed, 2.5) * 2, dc::min(unsigned(-seed), 9U), sizeof(b),
                 dc::saturate_cast<int>(seed * 1e6f), dc::saturate_cast<int8_t>(20U - seed));
}

// The host build shares the header, so these state their own expected values.
PROBE(scalars_beside_vectors) {
  dc::vec<uint8_t, 2> bytes(seed, 200);
  dc::vec<dc::half, 2> halves = 49984;
  assert(bytes / 256 == 0 && (1000 / (bytes | 1)).y == 4);
  assert(dc::min(bytes, 256) == bytes && dc::clamp(bytes, -1, 300) == bytes);
  assert((halves / 1e5f).x > 0.49f && dc::fma(halves, 2, -1e5f).x < 0);
  assert(dc::fma(2, 3, dc::vec{1.0f, 2.0f}) == dc::vec(7.0f, 8.0f));
  return (bytes * 300).x;
}

PROBE(other_spellings) {
  using namespace std;
  using namespace dc;
  vec<int, 2> a(seed, 5), low = {0}, high(9, 3);
  assert(min(a, high).y == 3 && max(a, high).y == 5 && clamp(a, low, high).y == 3);
  assert(abs(rsqrtf(4) - 0.5f) < 1e-6f && abs(::rsqrt(0.25) - 2) < 1e-12);
  assert(clz(0U * seed) == 32 && ctz(0ULL * seed) == 64);
  array<int, 3> numbers{1, seed, 3};
  dc::span<const int> view = numbers;
  decltype(view)::value_type sum = view.size();
  return sum += view[seed % 3];
}
