#include <dotcompute/kernel.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace geometry {
template <class T>
struct Pair {
  T x{}, y{1};
  constexpr Pair() = default;
  constexpr Pair(T x, T y) : x(x), y(y) {}
  Pair operator*(T s) const { return {x * s, y * s}; }
  Pair &operator+=(const Pair &o) {
    x += o.x, y += o.y;
    return *this;
  }
};
enum class Side : unsigned char { left, right };
constexpr std::array<float, 4> weights{0.5f, 0.25f, 2.0f, 4.0f};

template <int N, class F>
void repeat(F &&body) {
  if constexpr (N > 0) {
    repeat<N - 1>(body);
    body(N - 1);
  }
}
inline float &pick(Pair<float> &p, Side side) { return side == Side::left ? p.x : p.y; }
} // namespace geometry

[[dc::kernel]]
void modern(dc::span<const float> in, dc::span<float> out) {
  using namespace geometry;
  const int i = dc::thread_id().x;
  if (i >= out.size())
    return;
  Pair<float> sum;
  auto row = in.subspan(4 * i, 4);
  repeat<4>([&](int k) { sum += Pair<float>(row[k], float(k)) * weights[k]; });
  for (float v : row)
    pick(sum, v < 0 ? Side::left : Side::right) += std::abs(v);
  auto [x, y] = sum;
  out[i] = std::max(x, y) + weights[i % 4];
}

std::vector<float> host_code_is_ignored(int n) { return std::vector<float>(n); }
