#include <dotcompute/kernel.h>

#include <cstdint>

// In each kernel a span ends with the last element that a thread touches.

template <int Stride, class T>
static void copy_strided(dc::span<const T> in, dc::span<T> out, int stride) {
  int i = dc::thread_id().x;
  if (stride == Stride)
    out[Stride * i] = T(in[Stride * i] + 1);
}

template <class T>
static void copy_by_constant_stride(dc::span<const T> in, dc::span<T> out, int stride) {
  copy_strided<1>(in, out, stride);
  copy_strided<2>(in, out, stride);
  copy_strided<3>(in, out, stride);
  copy_strided<4>(in, out, stride);
  copy_strided<7>(in, out, stride);
}

[[dc::kernel]]
void constant_stride(dc::span<const uint8_t> in_u1, dc::span<uint8_t> out_u1,
                     dc::span<const int16_t> in_i2, dc::span<int16_t> out_i2,
                     dc::span<const float> in_f4, dc::span<float> out_f4,
                     dc::span<const double> in_f8, dc::span<double> out_f8, int stride, int n) {
  if (dc::thread_id().x >= n)
    return;
  copy_by_constant_stride(in_u1, out_u1, stride);
  copy_by_constant_stride(in_i2, out_i2, stride);
  copy_by_constant_stride(in_f4, out_f4, stride);
  copy_by_constant_stride(in_f8, out_f8, stride);
}

[[dc::kernel]]
void run_time_stride(dc::span<const int> in, dc::span<int> out, int first, int stride) {
  int i = dc::thread_id().x;
  if (i < out.size())
    out[i] = in[first + stride * i];
}

[[dc::kernel]]
void backwards(dc::span<const int> in, dc::span<int> out, dc::span<uint8_t> pairs) {
  int i = dc::thread_id().x, last = in.size() - 1;
  if (last - i < 0)
    return;
  out[last - i] = in[i] + 2 * in[last - i];
  pairs[2 * (last - i) + 1] = uint8_t(in[i]);
  pairs[2 * (last - i)] = uint8_t(i);
}

// The loads and stores of one thread interleave, so they cannot all be grouped.
[[dc::kernel]]
void interleaved(dc::span<int> triples, dc::span<const int> view) {
  int i = dc::thread_id().x;
  if (3 * i >= triples.size())
    return;
  int first = view[3 * i];
  triples[3 * i + 1] = first + 1;
  triples[3 * i] = view[3 * i + 1] + view[3 * i + 2];
  if (first % 2)
    triples[3 * i + 2] = view[3 * i];
}

struct Record {
  uint8_t flags;
  int16_t level;
  float weight;
  double total;
  uint8_t colour[3];
};

[[dc::kernel]]
void some_fields(dc::span<Record> records, dc::span<Record> copies) {
  int i = dc::thread_id().x;
  if (i >= records.size())
    return;
  copies[records.size() - 1 - i] = records[i];
  Record &record = records[i];
  record.total += record.level;
  if (record.flags & 1)
    record.colour[2] = record.colour[0];
}

// Another thread writes the field between the two that this one does.
[[dc::kernel]]
void shared_records(dc::span<int> triples) {
  int i = dc::thread_id().x, n = triples.size() / 3;
  if (i >= n)
    return;
  triples[3 * i] = i;
  triples[3 * (n - 1 - i) + 1] = -i;
  triples[3 * i + 2] = 2 * i;
}

/// Loads and stores alternate, so their order matters if the two spans overlap.
[[dc::kernel]] void rotate_fields(dc::span<const int> in, dc::span<int> out, int n) {
  if (int i = dc::thread_id().x; i < n)
    for (int k = 0; k < 3; ++k)
      out[3 * i + k] = in[3 * i + (k + 2) % 3] + 1;
}

[[dc::kernel]] void store_on_each_side(dc::span<const int> in, dc::span<int> pairs) {
  int i = dc::thread_id().x;
  if (i >= in.size())
    return;
  if (in[i] % 4 == 0) {
    pairs[2 * i] = 1;
    pairs[2 * i + 1] = pairs[2 * i] + in[i];
  } else if (in[i] % 4 == 1) {
    pairs[2 * i] = 2;
    pairs[2 * i + 1] = 3;
  } else if (in[i] % 4 == 2) {
    pairs[2 * i + 1] = 4;
    pairs[2 * i] = 5;
  } else {
    pairs[2 * i] = pairs[2 * i + 1];
    pairs[2 * i + 1] = 6;
  }
}
