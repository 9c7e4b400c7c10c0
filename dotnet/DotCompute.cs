// The attributes and intrinsics of C# kernels. dcc has this file built in. A .NET project compiles
// it too, so that the C# compiler accepts the kernels; there, an intrinsic throws.
#pragma warning disable
#nullable disable

using System;

namespace DotCompute.Generators
{
    /// <summary>Marks a static method that every thread of a launch runs.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class KernelAttribute : Attribute
    {
        public KernelBackends Backends { get; set; }
        public int[] BlockDimensions { get; set; }
        public BarrierScope BarrierScope { get; set; }
        public int BarrierCapacity { get; set; }
        public MemoryConsistencyModel MemoryConsistency { get; set; }
        public bool EnableCausalOrdering { get; set; }
        public OptimizationHints Optimizations { get; set; }
        public MemoryAccessPattern MemoryPattern { get; set; }
        public bool CoalescedAccess { get; set; }
        public int MaxRegisters { get; set; }
        public int SharedMemoryBytes { get; set; }

        // dcc works these out itself, or takes them from the launch.
        public bool UseBarriers { get; set; }
        public bool IsParallel { get; set; }
        public int VectorSize { get; set; }
        public int[] GridDimensions { get; set; }
    }

    /// <summary>Marks a static method that serves a queue of messages.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class RingKernelAttribute : Attribute
    {
        public RingKernelAttribute(string kernelId = "") { }

        public string KernelId { get; set; }
        public KernelBackends Backends { get; set; }
        public RingKernelDomain Domain { get; set; }
        public RingKernelMode Mode { get; set; }
        public RingProcessingMode ProcessingMode { get; set; }
        public MessagePassingStrategy MessagingStrategy { get; set; }
        public MemoryConsistencyModel MemoryConsistency { get; set; }
        public bool EnableCausalOrdering { get; set; }
        public int Capacity { get; set; }
        public int InputQueueSize { get; set; }
        public int OutputQueueSize { get; set; }
        public int MessageQueueSize { get; set; }
        public int MaxMessagesPerIteration { get; set; }

        // dcc works these out itself, takes them from the host, or has no use for them.
        public Type InputMessageType { get; set; }
        public Type OutputMessageType { get; set; }
        public int MaxInputMessageSizeBytes { get; set; }
        public int MaxOutputMessageSizeBytes { get; set; }
        public string[] PublishesToKernels { get; set; }
        public string[] SubscribesToKernels { get; set; }
        public string[] PublishesToTopics { get; set; }
        public string[] SubscribesToTopics { get; set; }
        public string[] NamedBarriers { get; set; }
        public int[] GridDimensions { get; set; }
        public int[] BlockDimensions { get; set; }
        public bool UseSharedMemory { get; set; }
        public int SharedMemorySize { get; set; }
        public bool UseBarriers { get; set; }
        public BarrierScope BarrierScope { get; set; }
        public int BarrierCapacity { get; set; }
        public bool EnableTimestamps { get; set; }
    }

    [AttributeUsage(AttributeTargets.Struct)]
    public sealed class RingKernelMessageAttribute : Attribute
    {
        public MessageDirection Direction { get; set; }
    }

    /// <summary>Source text that takes the place of a kernel's body on one backend.</summary>
    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public sealed class NativeCodeAttribute(Backend backend, string code) : Attribute { }

    /// <summary>Declares the array that <c>Kernel.SharedMemory</c> finds by its name.</summary>
    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public sealed class SharedMemoryAttribute(Type elementType, string name) : Attribute
    {
        public int Size { get; set; }
    }

    public sealed class CudaMaxThreadsPerBlockAttribute(int threads) : Attribute { }
    public sealed class CudaMinBlocksPerMultiprocessorAttribute(int blocks) : Attribute { }
    public sealed class MetalThreadExecutionWidthAttribute(int threads) : Attribute { }
    public sealed class MetalMaxTotalThreadsPerThreadgroupAttribute(int threads) : Attribute { }

    [Flags]
    public enum KernelBackends { CPU = 1, CUDA = 2, Metal = 4, OpenCL = 8, Vulkan = 16, Cpu = CPU, Cuda = CUDA, All = 31 }
    public enum KernelBackend { CPU, CUDA, Metal, OpenCL, Vulkan, Cpu = CPU, Cuda = CUDA }
    public enum Backend { CPU, CUDA, Metal, OpenCL, Vulkan, Cpu = CPU, Cuda = CUDA }
    public enum BarrierScope { ThreadBlock, Grid, Warp, Tile, System, Named, Threadgroup = ThreadBlock }
    public enum MemoryConsistencyModel { Relaxed, ReleaseAcquire, Sequential }
    public enum MemoryConsistency { Relaxed, ReleaseAcquire, Sequential }
    public enum MemoryAccessPattern { Sequential, Strided, Random, Coalesced, Tiled }
    [Flags]
    public enum OptimizationHints { None = 0, AggressiveInlining = 1, LoopUnrolling = 2, Vectorize = 4, Prefetch = 8, FastMath = 16, All = 31 }
    public enum MemoryOrder { Relaxed, Acquire, Release, AcquireRelease, SequentiallyConsistent }
    public enum MemoryScope { Workgroup = 1, Device, System, Block = Workgroup, ThreadBlock = Workgroup }
    public enum RingKernelMode { Persistent, EventDriven }
    public enum RingKernelDomain { General, GraphAnalytics, SpatialSimulation, ActorModel }
    public enum RingProcessingMode { Sequential, Parallel, Hybrid, Continuous, Batch, Adaptive }
    public enum MessagePassingStrategy { SharedMemory, AtomicQueue, P2P, NCCL }
    public enum MessageDirection { Bidirectional, Input, Output }

    /// <summary>Names the operation that dcc puts in place of a call.</summary>
    internal sealed class BuiltinAttribute(string operation) : Attribute { }

    internal sealed class DeviceOnly() : NotSupportedException("Call a kernel through the launcher that dcc writes for it.") { }

    public readonly struct Index3
    {
        public readonly int X, Y, Z;
        public int x => X;
        public int y => Y;
        public int z => Z;
    }

    /// <summary>A shared array with rows and columns.</summary>
    public readonly ref struct SharedTile<T>
    {
        private readonly Span<T> elements;
        private readonly int columns;

        public int Length => elements.Length;
        public ref T this[int row, int column] => ref elements[row * columns + column];
    }

    /// <summary>Relaxed atomics on 32 and 64-bit numbers. Each returns the old value.</summary>
    public abstract class AtomicOps
    {
        [Builtin("atomic_add")] public static T AtomicAdd<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_sub")] public static T AtomicSub<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_min")] public static T AtomicMin<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_max")] public static T AtomicMax<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_and")] public static T AtomicAnd<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_or")] public static T AtomicOr<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_xor")] public static T AtomicXor<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_exchange")] public static T AtomicExchange<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_compare")] public static T AtomicCompareExchange<T>(ref T target, T compare, T value) => throw new DeviceOnly();
        [Builtin("atomic_exchange")] public static T AtomicExch<T>(ref T target, T value) => throw new DeviceOnly();
        [Builtin("atomic_compare")] public static T AtomicCAS<T>(ref T target, T compare, T value) => throw new DeviceOnly();
        [Builtin("atomic_load")] public static T AtomicLoad<T>(ref T target, MemoryOrder order = MemoryOrder.Acquire) => throw new DeviceOnly();
        [Builtin("atomic_store")] public static void AtomicStore<T>(ref T target, T value, MemoryOrder order = MemoryOrder.Release) => throw new DeviceOnly();

        // C# infers no unsigned type from a literal such as 1.
        [Builtin("atomic_add")] public static uint AtomicAdd(ref uint target, uint value) => throw new DeviceOnly();
        [Builtin("atomic_add")] public static ulong AtomicAdd(ref ulong target, ulong value) => throw new DeviceOnly();

        [Builtin("fence")] public static void ThreadFence(MemoryScope scope = MemoryScope.Device) => throw new DeviceOnly();
        [Builtin("fence")] public static void MemoryFence(MemoryScope scope = MemoryScope.Device) => throw new DeviceOnly();
        public static void MemoryBarrier() => ThreadFence();
        public static void ThreadFenceBlock() => ThreadFence(MemoryScope.Workgroup);
        public static void ThreadFenceSystem() => ThreadFence(MemoryScope.System);
    }

    /// <summary>What a thread knows of its launch, and how it works with the others.</summary>
    public abstract class Kernel : AtomicOps
    {
        /// <summary>The thread's index in the launch.</summary>
        [Builtin("ambiguous_id")] public static Index3 ThreadId => throw new DeviceOnly();
        /// <summary>The thread's index in the launch, whatever --thread-id says.</summary>
        [Builtin("thread_id")] public static Index3 GlobalId => throw new DeviceOnly();
        [Builtin("thread_id")] public static Index3 GlobalThreadId => throw new DeviceOnly();
        /// <summary>The thread's index in its block.</summary>
        [Builtin("thread_idx")] public static Index3 ThreadIdx => throw new DeviceOnly();
        [Builtin("thread_idx")] public static Index3 LocalId => throw new DeviceOnly();
        [Builtin("block_id")] public static Index3 BlockId => throw new DeviceOnly();
        [Builtin("block_id")] public static Index3 BlockIdx => throw new DeviceOnly();
        [Builtin("block_dim")] public static Index3 BlockDim => throw new DeviceOnly();
        /// <summary>The size of the launch, in blocks.</summary>
        [Builtin("grid_dim")] public static Index3 GridDim => throw new DeviceOnly();

        /// <summary>Waits for the threads of the kernel's BarrierScope.</summary>
        [Builtin("barrier")] public static void Barrier() => throw new DeviceOnly();
        [Builtin("barrier")] public static void Barrier(BarrierScope scope) => throw new DeviceOnly();
        [Builtin("tile_barrier")] public static void TileBarrier(int threads) => throw new DeviceOnly();
        [Builtin("named_barrier")] public static void NamedBarrier(int id, int threads) => throw new DeviceOnly();
        public static void SyncThreads() => Barrier(BarrierScope.ThreadBlock);
        public static void SyncWarp() => Barrier(BarrierScope.Warp);
        public static void WarpBarrier() => Barrier(BarrierScope.Warp);
        public static void SyncGrid() => Barrier(BarrierScope.Grid);
        public static void GridBarrier() => Barrier(BarrierScope.Grid);

        /// <summary>Memory for the block, not zeroed. Unless the length is a constant, the launch sizes it.</summary>
        [Builtin("shared")] public static Span<T> AllocateShared<T>(int length) => throw new DeviceOnly();
        [Builtin("shared")] public static SharedTile<T> AllocateShared<T>(int rows, int columns) => throw new DeviceOnly();
        [Builtin("shared")] public static Span<T> SharedMemory<T>(int length) => throw new DeviceOnly();
        [Builtin("shared")] public static SharedTile<T> SharedMemory<T>(int rows, int columns) => throw new DeviceOnly();
        [Builtin("shared")] public static Span<T> SharedMemory<T>(string name) => throw new DeviceOnly();
        [Builtin("shared")] public static Span<T> SharedMemory<T>() => throw new DeviceOnly();

        public const int WarpSize = 32;
        [Builtin("lane_id")] public static int LaneId => throw new DeviceOnly();
        public static int WarpId => ((ThreadIdx.Z * BlockDim.Y + ThreadIdx.Y) * BlockDim.X + ThreadIdx.X) / WarpSize;
        [Builtin("shuffle_index")] public static T Shuffle<T>(T value, int lane) => throw new DeviceOnly();
        [Builtin("shuffle_down")] public static T ShuffleDown<T>(T value, int delta) => throw new DeviceOnly();
        [Builtin("shuffle_up")] public static T ShuffleUp<T>(T value, int delta) => throw new DeviceOnly();
        [Builtin("shuffle_xor")] public static T ShuffleXor<T>(T value, int mask) => throw new DeviceOnly();
        [Builtin("shuffle_index")] public static T WarpShuffle<T>(T value, int lane) => throw new DeviceOnly();
        [Builtin("shuffle_down")] public static T WarpShuffleDown<T>(T value, int delta) => throw new DeviceOnly();
        [Builtin("ballot")] public static uint Ballot(bool vote) => throw new DeviceOnly();
        public static bool WarpAny(bool vote) => Ballot(vote) != 0;
        public static bool WarpAll(bool vote) => Ballot(!vote) == 0;
        [Builtin("warp_add")] public static T WarpSum<T>(T value) => throw new DeviceOnly();
        [Builtin("warp_min")] public static T WarpMin<T>(T value) => throw new DeviceOnly();
        [Builtin("warp_max")] public static T WarpMax<T>(T value) => throw new DeviceOnly();

        [Builtin("bit_cast")] public static TTo ReinterpretCast<TFrom, TTo>(TFrom value) => throw new DeviceOnly();
    }

    public abstract class KernelContext : Kernel { }

    /// <summary>A ring kernel's first queue is the incoming one, and its second the outgoing one.</summary>
    public interface IMessageQueue<T>
    {
        [Builtin("try_dequeue")] bool TryDequeue(out T message) => throw new DeviceOnly();
        /// <summary>Waits for room.</summary>
        [Builtin("enqueue")] bool Enqueue(T message) => throw new DeviceOnly();
        [Builtin("try_enqueue")] bool TryEnqueue(T message) => throw new DeviceOnly();
    }

    public sealed class MessageQueue<T>
    {
        [Builtin("try_dequeue")] public bool TryDequeue(out T message) => throw new DeviceOnly();
        [Builtin("enqueue")] public bool Enqueue(T message) => throw new DeviceOnly();
        [Builtin("try_enqueue")] public bool TryEnqueue(T message) => throw new DeviceOnly();
    }

    /// <summary>One thread handles each message, as a block of its own.</summary>
    public readonly ref struct RingKernelContext
    {
        public int ThreadId => 0;
        public int LaneId => 0;
        public int WarpId => 0;
        public int BlockDim => 1;
        public int BlockId => GlobalThreadId;
        public int GlobalThreadId => Kernel.GlobalId.X;

        public void SyncThreads() { }
        public void SyncWarp(uint mask = 0xFFFFFFFF) { }
        public void ThreadFence() => AtomicOps.ThreadFence();
        public void ThreadFenceBlock() => AtomicOps.ThreadFenceBlock();
        public void ThreadFenceSystem() => AtomicOps.ThreadFenceSystem();

        /// <summary>Waits for room in the outgoing queue.</summary>
        [Builtin("enqueue")] public bool EnqueueOutput<T>(T message) => throw new DeviceOnly();
        /// <summary>The same. The host connects the outgoing queue to that kernel.</summary>
        [Builtin("enqueue")] public bool SendToKernel<T>(string kernelId, T message) => throw new DeviceOnly();

        public T AtomicAdd<T>(ref T target, T value) => AtomicOps.AtomicAdd(ref target, value);
        public T AtomicMin<T>(ref T target, T value) => AtomicOps.AtomicMin(ref target, value);
        public T AtomicMax<T>(ref T target, T value) => AtomicOps.AtomicMax(ref target, value);
        public T AtomicExch<T>(ref T target, T value) => AtomicOps.AtomicExch(ref target, value);
        public T AtomicCAS<T>(ref T target, T compare, T value) => AtomicOps.AtomicCAS(ref target, compare, value);
    }
}
