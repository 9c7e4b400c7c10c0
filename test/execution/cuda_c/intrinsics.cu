// The intrinsics and math functions that C lacks.
#include <cuda_fp16.h>

__global__ void bits(const int2 *in, int *out) {
  auto [x, y] = in[threadIdx.x];
  int results[] = {__mul24(x, y),       __mulhi(x, y),
                   __clz(x) + __ffs(y), int(__byte_perm(x, y, 0x5072)),
                   int(__sad(x, y, 1)), int(__funnelshift_l(x, y, 36)),
                   __dp4a(x, y, 5),     int(min(unsigned(x), y))};
  memcpy(out + 8 * threadIdx.x, results, sizeof results);
}

__global__ void reals(const float *in, float *out) {
  float x = __ldg(in + threadIdx.x);
  out += 8 * threadIdx.x;
  out[0] = erff(erfinvf(x));
  out[1] = normcdff(3 * x);
  out[2] = __saturatef(2 * x) + __fdividef(x, 4);
  out[3] = __float2int_rd(10 * x) + __float2uint_rn(x * 1e12f) / 4294967296.0f;
  out[4] = __expf(x) * rsqrtf(x + 2);
  out[5] = __powf(2, threadIdx.x % 20);
  out[6] = tgammaf(x + 2) + remainderf(x, 0.25f);
  out[7] = __half2float(__hadd(__float2half(x), __float2half(1)));
}

__global__ void unfused(const float *in, float *out) {
  float x = in[threadIdx.x];
  out[threadIdx.x] = __fmul_rn(x, x) - 1;
}
