// Vector types, and the built-in functions.
__kernel void swizzles(__global int8 *all) {
  __global int8 *own = all + get_global_id(0);
  int8 v = *own;
  v.lo.wx = v.s73;
  v.odd += v.even.wzyx;
  v.s2++;
  int3 three = (int3)(v.hi.xy, 9);
  three.hi = three.lo;
  own->lo = v.lo;
  own->hi = (int4)(three, (v + 1).s7);
}

__kernel void operators(__global const char4 *a, __global const char4 *b, __global char4 *out) {
  size_t i = get_global_id(0);
  char4 x = a[i], y = b[i];
  out += 8 * i;
  out[0] = x * y + (char)3;
  out[1] = x < y;
  out[2] = !x || y;
  out[3] = x ? y : (char4)(1);
  out[4] = x >> y;
  out[5] = select(x, y, x ^ y);
  out[6] = shuffle2(x, y, as_uchar4(y));
  out[7] = (char4)(any(x), all(x), as_char2(as_short2(x).y));
}

__kernel void integers(__global const int2 *a, __global const int2 *b, __global int2 *out) {
  size_t i = get_global_id(0);
  int2 x = a[i], y = b[i];
  out += 10 * i;
  out[0] = add_sat(x, y);
  out[1] = sub_sat(x, y);
  out[2] = mul_hi(x, y);
  out[3] = mad_sat(x, y >> 30, y);
  out[4] = hadd(x, y);
  out[5] = as_int2(abs_diff(x, y));
  out[6] = rotate(x, y);
  out[7] = clamp(x, -5, 1000) + popcount(y);
  out[8] = upsample(convert_short2(x), convert_ushort2(y));
  out[9] = bitselect(x, y, (int2)(0xff00));
}

__kernel void conversions(__global const float *reals, __global const int *wholes,
                          __global int *rounded, __global float *directed, __global half *halves) {
  size_t i = get_global_id(0);
  float x = reals[i];
  int n = wholes[i];
  vstore4((int4)(convert_int_sat(x), convert_int_sat_rte(x), convert_uchar_sat_rtp(x),
                 convert_short_sat(n)),
          i, rounded);
  vstore3((float3)(convert_float_rtz(n), convert_float_rtp(n), convert_float_rtn(n)), i, directed);
  vstore_half_rtn(n * 0x1p-19f, i, halves);
}

__kernel void geometry(__global const float *a, __global const float *b, __global float *out) {
  size_t i = get_global_id(0);
  float3 p = vload3(i, a), q = vload3(i, b);
  vstore8((float8)(cross(p, q), normalize(p * 1e30f), distance(p, q), length(q * 1e25f) / 1e25f), i,
          out);
}

__kernel void library(__global const float *in, __global float *out) {
  size_t i = get_global_id(0);
  float x = in[i], whole;
  int quotient;
  float2 parts;
  float8 first = (float8)(sinpi(x), cospi(x), tgamma(x), lgamma(x), remquo(x, 0.75f, &quotient),
                          fract(x, &whole), rootn(x, 3), pown(x, -3));
  vstore16((float16)(first, quotient, whole, modf((float2)(x, -x), &parts), parts.y, logb(x),
                     smoothstep(-2.0f, 3.0f, x), isless((float2)(x), (float2)(0)).y),
           i, out);
}
