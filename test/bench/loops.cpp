// The workloads as an OpenMP user would write them, for clang -O3 -march=native.
//
// The arithmetic is the kernels' own. Each loop over threads is marked both parallel and SIMD, and
// pointers are restricted. Sums use OpenMP's reductions. `tiled` is left out: it is `matmul`.

#include <algorithm>
#include <cmath>
#include <cstdint>

template <class T>
using In = const T *__restrict;
template <class T>
using Out = T *__restrict;

struct Particle {
  float x, y, vx, vy;
};

static float normalCdf(float d) {
  float k = 1 / (1 + 0.2316419f * std::abs(d));
  float poly =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * std::exp(-0.5f * d * d) * poly;
  return d > 0 ? 1 - tail : tail;
}

extern "C" {

// The next three measure the memory's bandwidth.

void add(In<float> x, Out<float> y, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i)
    y[i] += x[i];
}

void copy(In<float> x, Out<float> y, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i)
    y[i] = x[i];
}

void bump(Out<float> y, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i)
    ++y[i];
}

void saxpy(float a, In<float> x, Out<float> y, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i)
    y[i] = a * x[i] + y[i];
}

void gray(In<uint8_t> rgb, Out<uint8_t> out, int n) {
#pragma omp parallel for simd firstprivate(rgb, out) // else a store of a byte might change them
  for (int i = 0; i < n; ++i)
    out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

void particles(Out<Particle> all, float dt, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) {
    float vy = all[i].vy - 9.8f * dt, y = all[i].y + vy * dt;
    all[i] = {all[i].x + all[i].vx * dt, y < 0 ? -y : y, all[i].vx, y < 0 ? -vy : vy};
  }
}

void options(In<float> spot, In<float> years, Out<float> call, float rate, float vol, int n) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) {
    float spread = vol * std::sqrt(years[i]);
    float d = (std::log(spot[i]) + (rate + 0.5f * vol * vol) * years[i]) / spread;
    call[i] = spot[i] * normalCdf(d) - std::exp(-rate * years[i]) * normalCdf(d - spread);
  }
}

void mandelbrot(Out<int> out, int n, int limit) {
#pragma omp parallel for schedule(dynamic)
  for (int y = 0; y < n; ++y)
#pragma omp simd
    for (int x = 0; x < n; ++x) {
      float cr = x * (3.0f / n) - 2, ci = y * (2.0f / n) - 1, re = 0, im = 0;
      int k = 0;
      for (; k < limit && re * re + im * im <= 4; ++k) {
        float next = re * re - im * im + cr;
        im = 2 * re * im + ci;
        re = next;
      }
      out[y * n + x] = k;
    }
}

// Clang vectorises innermost loops only, so the sum over bodies is the SIMD one.
void nbody(In<float> bodies, Out<float> pull, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    float x = bodies[4 * i], y = bodies[4 * i + 1], z = bodies[4 * i + 2], ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
    for (int64_t j = 0; j < n; ++j) {
      float dx = bodies[4 * j] - x, dy = bodies[4 * j + 1] - y, dz = bodies[4 * j + 2] - z;
      float r = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float s = bodies[4 * j + 3] * r * r * r;
      ax += s * dx;
      ay += s * dy;
      az += s * dz;
    }
    pull[i] = ax;
    pull[n + i] = ay;
    pull[2 * n + i] = az;
  }
}

void blur(In<float> image, Out<float> out, int n) {
#pragma omp parallel for
  for (int y = 0; y < n; ++y)
#pragma omp simd
    for (int x = 0; x < n; ++x) {
      float sum = 0;
#pragma unroll
      for (int dy = -2; dy <= 2; ++dy)
#pragma unroll
        for (int dx = -2; dx <= 2; ++dx)
          sum += image[std::clamp(y + dy, 0, n - 1) * n + std::clamp(x + dx, 0, n - 1)];
      out[y * n + x] = sum * 0.04f;
    }
}

// The usual loop order for a CPU: the innermost loop runs along rows.
void matmul(In<float> a, In<float> b, Out<float> c, int n) {
#pragma omp parallel for
  for (int y = 0; y < n; ++y) {
    std::fill_n(c + y * n, n, 0.0f);
    for (int k = 0; k < n; ++k) {
      float left = a[y * n + k];
#pragma omp simd
      for (int x = 0; x < n; ++x)
        c[y * n + x] += left * b[k * n + x];
    }
  }
}

void reduce(In<int> values, Out<int> total, int n) {
  int sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += values[i];
  *total += sum;
}

void histogram(In<uint8_t> bytes, Out<int> bins, int n) {
#pragma omp parallel for reduction(+ : bins[ : 256])
  for (int i = 0; i < n; ++i)
    ++bins[bytes[i]];
}

// The rows are too short for SIMD to pay.
void spmv(In<int> starts, In<int> columns, In<float> values, In<float> x, Out<float> y, int n) {
#pragma omp parallel for
  for (int row = 0; row < n; ++row) {
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k)
      sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}
}
