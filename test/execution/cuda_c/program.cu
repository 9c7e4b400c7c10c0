// Kernels among host code, which needs headers and libraries that are not here.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <thrust/device_vector.h>

struct Solver {
  cublasHandle_t handle;
  thrust::device_vector<float> scratch;
};

struct Matrix {
  int width;
  const float *cells;
};

struct Node {
  float *unused;
  int weight;
};

__constant__ float taps[3];
__constant__ int bias;
__constant__ float gain = 2;
__constant__ float replaced = 1;
__device__ int squares[] = {0, 1, 4, 9};
__device__ unsigned visits;

__shared__ int tile[64];

__device__ int &slot(unsigned index) {
  static __shared__ int slots[64];
  return slots[index];
}

__device__ int neighbour() { return tile[(threadIdx.x + 1) % blockDim.x]; }

template <class T>
__device__ T *scratch() {
  extern __shared__ unsigned char bytes[];
  return reinterpret_cast<T *>(bytes);
}

__global__ void __launch_bounds__(64, 2) shared_variables(const int *in, int *out) {
  unsigned i = threadIdx.x + blockDim.x * blockIdx.x, mirror = blockDim.x - 1 - threadIdx.x;
  tile[threadIdx.x] = in[i];
  slot(threadIdx.x) = 10 * in[i];
  scratch<int2>()[threadIdx.x] = make_int2(100 * in[i], 0);
  int positive = __syncthreads_count(in[i] > 0);
  out[i] = neighbour() + slot(mirror) + scratch<int>()[2 * mirror] + positive;
}

__device__ float filter(const float *at) { return taps[0] * at[0] + taps[2] * at[1] + bias; }

__global__ void device_variables(const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = gain * filter(in + i) + replaced * squares[i % 4];
  atomicInc(&visits, 6);
}

__global__ void pointers_in_structs(Matrix m, const Node *nodes, Node *copies, float *out) {
  Node node = copies[threadIdx.x] = nodes[threadIdx.x];
  out[threadIdx.x] = m.cells[threadIdx.x * m.width] * node.weight;
}

struct Twice {
  __host__ __device__ float operator()(float x) const { return 2 * x; }
};

template <int Step, class T, class Function>
__global__ void launched(T *data, Function function) {
  data[threadIdx.x] = function(data[threadIdx.x]) + Step;
}

template <class T>
void run(T *data, bool isLarge) {
  cudaEvent_t start;
  CHECK(cudaEventCreate(&start));
  if (isLarge)
    launched<100><<<dim3(1, 1), (256 >> 2)>>>(data, Twice());
  else
    launched<1><<<1, 32, 0, 0>>>(data, Twice());
}

int main() {
  Solver solver;
  float *data, three = 3;
  cublasCreate(&solver.handle);
  cudaMalloc(&data, 256);
  cudaMemcpyToSymbol(replaced, &three, sizeof three);
  device_variables<<<1, 1>>>(data, data);
  run(data, true);
}
