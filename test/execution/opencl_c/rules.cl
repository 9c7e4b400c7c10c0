// What OpenCL C has from C and not from C++, and its address spaces.
typedef struct {
  int low, high;
} Pair;

typedef struct {
  float4 place;
  uchar tag;
  Pair range;
} Body;

__constant int kPrimes[] = {2, 3, 5, 7};
__constant Pair kLimits = {.high = 40, .low = -3};
__constant int2 kSteps[2] = {(int2)(1, 2), (int2)(30)};

static Pair order(int a, int b) { return a < b ? (Pair){a, b} : (Pair){b, a}; }

__kernel void c_rules(__global const int *in, __global int *out) {
  int class = in[get_global_id(0)], new, i = get_global_id(0);
  __global void *untyped = out + 8 * i;
  __global int *own = untyped;
  Pair first, second;
  first = second = order(class, 5);
  uchar narrow;
  *own++ = (class > 0) + !class + (class && 0.5f) + (class % 2 || !in);
  *own++ = (narrow = class * 40) + (new = 3);
  *own++ = ++new * first.high + order(class, 0).low;
  *own++ = 1 << class;
  *own++ = kPrimes[class & 3] + clamp(class, kLimits.low, kLimits.high) + kSteps[i % 2].y;
  switch (class % 3) {
  case 2:
    goto skip;
  default:
    *own = second.low;
  }
  int late = 7;
  own[1] = late;
skip:
  own[2] = ((__global uchar *)in)[4 * i + 1];
}

__kernel void bodies(__global Body *all, Body shift, float3 scale) {
  __global Body *body = all + get_global_id(0);
  Body moved = *body;
  moved.place.xyz = moved.place.xyz * scale + shift.place.wzy;
  moved.range.high += shift.tag + moved.tag;
  *body = moved;
}

__kernel void work_items(__global int *out, uint axis) {
  size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  vstore8((int8)(get_work_dim(), get_global_id(axis), get_local_id(axis), get_group_id(axis),
                 get_global_size(axis), get_local_size(axis), get_num_groups(axis),
                 get_global_offset(axis)),
          at, out);
}

static int mirrored(__local const int *row) { return row[get_local_size(0) - 1 - get_local_id(0)]; }

__kernel void local_arrays(__global const int *in, __local uchar *bytes, __local int *words,
                           __global int *out) {
  __local int fixed[64];
  __local int first;
  size_t own = get_local_id(0), i = get_global_id(0);
  bytes[own] = in[i];
  words[own] = 1000 * in[i];
  fixed[own] = -in[i];
  if (own == 0)
    first = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = bytes[get_local_size(0) - 1 - own] + mirrored(words) + 7 * mirrored(fixed) + first;
}

__kernel void nested_locals(__global int *data) {
  size_t own = get_local_id(0), i = get_global_id(0);
  for (;;) {
    if (own == 0) {
      data[i] += 1;
    }
    volatile __local int ahead[16], behind[16];
    __local int first;
    ahead[own] = behind[15 - own] = data[i];
    if (own == 0)
      first = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = ahead[(own + 1) % 16] + 10 * behind[own] + 100 * first;
    break;
  }
}

__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void
group_copy(__global const float2 *in, __global float2 *out) {
  __local float2 held[20];
  event_t done = async_work_group_strided_copy(held, in + 40 * get_group_id(0), 20, 2, 0);
  wait_group_events(1, &done);
  done = async_work_group_copy(out + 20 * get_group_id(0), held, 20, 0);
  wait_group_events(1, &done);
}

__kernel void atomics(__global const int *in, volatile __global int *totals,
                      __global uint *highest) {
  __local int count;
  int value = in[get_global_id(0)];
  if (get_local_id(0) == 0)
    count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  atom_add(totals, value);
  atomic_min(totals + 1, value);
  atomic_xor(totals + 2, value);
  atomic_dec(totals + 3);
  atomic_cmpxchg(totals + 4, 0, 9);
  atomic_max(highest, value);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    atomic_add(totals + 5, count);
}
