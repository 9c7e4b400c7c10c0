#include "probe.h"

#include <compare>
#include <cstdint>
#include <cstring>
#include <initializer_list>

struct Left {
  int a = 1;
  short b = short(a + 1);
  Left() = default;
  explicit Left(int a) : a(a) {}
  Left(int a, int more) : Left(a) { b += more; }
};
struct Right {
  char c = 'c';
  int twice() const { return 2 * c; }
};
struct Both : Left, Right {
  using Left::Left;
  char tail = 7;
};
template <class Derived>
struct Sums {
  char pad = 0;
  int sum() const { return static_cast<const Derived &>(*this).a + pad; }
};
struct Summed : Left, Sums<Summed> {};

PROBE(inheritance) {
  Both both(seed, 3), plain, many[20];
  Right *right = seed % 2 ? &both : static_cast<Both *>(nullptr);
  static_cast<Right &>(both) = Right{char(seed % 50)};
  Summed summed{Left(seed), {4}};
  return Trace()(both.a, both.b, both.twice(), both.tail, plain.b, many[seed % 20].c,
                 right ? static_cast<Both *>(right)->a : -1, summed.sum());
}

struct Counted {
  int value = 0, copies = 0;
  Counted() = default;
  Counted(int value) : value(value) {}
  Counted(const Counted &other) : value(other.value), copies(other.copies + 1) {}
  Counted(Counted &&other) noexcept : value(other.value), copies(other.copies + 100) {
    other.value = -1;
  }
  Counted &operator=(const Counted &other) {
    value = other.value + 1;
    return *this;
  }
};
struct Holder {
  Counted items[3];
  int plain[5];
  union {
    int whole = 9;
    char low;
  };
};

PROBE(special_members) {
  Holder first{{seed, 2}, {1, 2, seed}};
  Holder second = first, third = static_cast<Holder &&>(first), fourth = Holder();
  fourth = second;
  int k = seed % 3;
  return Trace()(first.items[k].value, second.items[k].copies, third.items[k].copies,
                 fourth.items[k].value, fourth.plain[seed % 5], fourth.whole);
}

struct Scaler {
  int factor;
  auto byReference() {
    return [this](int x) { return x * factor++; };
  }
  auto byCopy() const {
    return [*this](int x) { return [&] { return x * factor; }(); };
  }
};
static int square(int x) { return x * x % 1000; }
static int negate(int x) noexcept { return -x; }
static Left make(int x) { return Left(x); }
template <class F>
int twice(F f, int x) {
  return f(f(x));
}
constexpr int (*kSteps[])(int) = {square, negate};

PROBE(callables) {
  const int bias = 4;
  int row[3] = {seed, 1, 2}, total = 0;
  auto counter = [n = seed, row]() mutable { return ++n + row[0]++; };
  auto add = [&](auto... values) { total += (values + ... + bias); };
  add(counter(), 'a');
  add(counter());
  Scaler scaler{seed % 7};
  auto copy = scaler.byCopy();
  auto live = scaler.byReference();
  int (*plain)(int) = [](int x) { return x + 1; };
  int (*generic)(int) = [](auto x) { return x + 2; };
  int (&named)(int) = square;
  Left (*maker)(int) = make;
  int Left::*member = &Left::a;
  return Trace()(total, row[0], live(2), live(2), copy(2), twice(square, seed), plain(seed),
                 generic(seed), named(seed), kSteps[seed % 2](seed), maker(seed).*member);
}

struct Version {
  int major;
  float minor;
  unsigned char rest[2];
  auto operator<=>(const Version &) const = default;
};

PROBE(comparisons) {
  Version a{seed % 2, float(seed % 3), {1, 2}};
  Version b{1, seed % 7 ? 1.0f : __builtin_nanf(""), {1, (unsigned char)(seed % 5)}};
  return Trace()(a<b, a <= b, a == b, a != b, a> b, (seed <=> 20) > 0, (unsigned(-seed) <=> 5U) < 0,
                 (a <=> b) == std::partial_ordering::unordered);
}

struct Flags {
  unsigned low : 3;
  int signedBits : 7;
  bool on : 1;
  unsigned : 0;
  uint64_t wide : 41;
  char after;
};
union Word {
  float real;
  uint32_t bits;
  uint8_t bytes[4];
};
struct [[gnu::packed]] Packed {
  char tag;
  int value;
  double real;
  short list[3];
};
constexpr Flags kFlags[] = {{5, -3, true, 1ULL << 40, 'x'}, {1, 63, false, 77, 'y'}};

PROBE(bits) {
  Flags flags;
  flags.low = seed;
  flags.signedBits = seed;
  flags.on = seed & 2;
  flags.wide = uint64_t(seed) << 30;
  flags.after = 'z';
  Flags copy = flags, known = kFlags[seed % 2];
  Word word{.real = float(seed)}, other = word;
  other.bytes[seed % 2] ^= 0x55;
  Packed packed{1, seed, seed * 0.5, {1, 2, 3}}, second = packed;
  second.list[seed % 3] += 1000;
  ++second.value;
  Trace t;
  t(++copy.low);
  t(copy.signedBits += 40);
  t(seed % 2 ? copy.low : flags.low);
  return t(copy.on, copy.wide, copy.after, known.signedBits, known.wide, known.after, other.bits,
           second.value, second.real * 2, second.list[0], second.list[2]);
}

static int total(std::initializer_list<int> values) {
  int sum = 0;
  for (int value : values)
    sum = 3 * sum + value;
  return sum;
}
enum class Shade : uint8_t { dark = 200, light };
struct Options {
  int width = 3, height = width * 2;
  Shade shade = Shade::light;
  char name[6] = "ab";
};

PROBE(initializers) {
  Options options{.width = seed, .shade = Shade::dark}, parenthesised(1, seed);
  int grid[5][7] = {{1, seed}, {}, {3}};
  auto [first, second] = grid[0][0] ? Left(seed) : Left();
  int pair[2] = {seed, 2};
  auto [p, q] = pair;
  auto &[r, s] = pair;
  r += s + [p] { return p; }();
  int sum = 0;
  for (auto &row : grid)
    for (int cell : row)
      sum += cell;
  return Trace()(options.height, options.shade, parenthesised.height, options.name[seed % 6], sum,
                 first, second, p, q, pair[0], total({seed, 2, 3}), total({}), int(), int{seed});
}

PROBE(pointers) {
  int cells[24];
  for (int *at = cells; at != cells + 24; ++at)
    *at = int(at - cells) * seed;
  int *middle = &cells[12] - seed % 5U, **handle = &middle;
  *handle += seed % 3L;
  int x = 1, y = 2;
  (seed % 2 ? x : y) = 5;
  std::memmove(cells + seed % 4, cells + 2, sizeof(int) * (seed % 9));
  std::memset(cells + 20, seed, seed % 7);
  float real = float(seed);
  uint32_t bits;
  std::memcpy(&bits, &real, sizeof bits);
  uint16_t halves[2];
  std::memcpy(halves, &bits, sizeof bits);
  Trace t;
  for (int cell : cells)
    t(cell);
  return t(middle[-1], 2 [middle], middle < cells + 12, x, y, halves[1],
           dc::bit_cast<Word>(bits).bytes[2], std::memcmp(cells, cells + 1, 8) < 0);
}

consteval int cube(int x) { return x * x * x; }
constexpr int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
struct Squares {
  short of[40];
  consteval Squares() {
    for (int k = 0; k < 40; ++k)
      of[k] = short(k * k);
  }
};
constexpr Squares kSquares;
constexpr const char *kNames[] = {"one", "three"};
const Left kComputed(5, 6);
const float kRoot = __builtin_sqrtf(16);
struct Limits {
  static constexpr double scale = 2.5;
  enum { count = 3 };
};
template <Version V>
int partOf(int k) {
  return V.rest[k];
}

PROBE(constants) {
  static const int primes[] = {2, 3, 5, 7};
  const long powers[4] = {1, 10, 100};
  const int &alias = primes[2];
  return Trace()(cube(3), factorial(10), kSquares.of[seed % 40], Squares().of[seed % 7],
                 kNames[seed % 2][2], "text"[seed % 5], kComputed.b, kRoot, Limits::scale * seed,
                 Limits().count, primes[seed % 4], powers[seed % 4], alias,
                 partOf<Version{1, 2, {3, 4}}>(seed % 2), __builtin_is_constant_evaluated());
}
