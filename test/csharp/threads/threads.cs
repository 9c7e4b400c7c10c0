// Threads that work together, in the spellings of the specification and of the released library.
using System;
using DotCompute.Generators;

namespace Threads;

public struct Body
{
    public byte Kind;
    public float Mass { get; set; }
    public bool Alive;
}

public static class Cooperation
{
    private const int Side = 8;

    [Kernel(BlockDimensions = new[] { Side, Side }, VectorSize = 8)]
    public static void transpose(float[] input, float[] output, int n)
    {
        var tile = Kernel.AllocateShared<float>(Side, Side + 1);
        int x = Kernel.ThreadIdx.X, y = Kernel.ThreadIdx.Y;
        tile[y, x] = input[Kernel.ThreadId.Y * n + Kernel.ThreadId.X];
        KernelContext.SyncThreads();
        output[(Kernel.BlockIdx.X * Side + y) * n + Kernel.BlockIdx.Y * Side + x] = tile[x, y];
    }

#if LOCAL_IDS // with --thread-id=local
    [Kernel]
    public static void block_sums(ReadOnlySpan<int> input, Span<int> sums)
    {
        Span<int> part = Kernel.SharedMemory<int>();
        int t = Kernel.ThreadId.X, i = t + Kernel.BlockId.X * Kernel.BlockDim.X;
        part[t] = i < input.Length ? input[i] : 0;
        for (int gap = Kernel.BlockDim.X / 2; gap > 0; gap >>= 1)
        {
            Kernel.SyncThreads();
            if (t < gap) part[t] += part[t + gap];
        }
        if (t == 0) sums[Kernel.BlockId.X] = part[0];
    }
#endif

    [Kernel(BarrierScope = BarrierScope.Tile, BarrierCapacity = 4, BlockDimensions = [64])]
    [SharedMemory(typeof(int), "cells", Size = 64)]
    public static void reverse_tiles(Span<int> data)
    {
        Kernel.SharedMemory<int>("cells")[Kernel.ThreadIdx.X] = data[Kernel.ThreadId.X];
        Wait();
        data[Kernel.ThreadId.X] = Kernel.SharedMemory<int>("cells")[Kernel.ThreadIdx.X ^ 3];
    }

    [Kernel]
    public static void mirror(KernelContext context, Span<long> data)
    {
        int n = context.BlockDim.X, t = context.LocalId.X;
        var first = Kernel.SharedMemory<short>();
        var second = Kernel.SharedMemory<byte>(n);
        var third = Kernel.AllocateShared<long>(n);
        (first[t], second[t], third[t]) = ((short)(100 * t), (byte)t, data[context.GlobalId.X]);
        context.Barrier();
        data[context.GlobalId.X] = first[n - 1 - t] + second[n - 1 - t] + third[^(t + 1)];
    }

    private static void Wait() => Kernel.Barrier();

    [Kernel]
    public static void warp_totals(ReadOnlySpan<uint> input, Span<uint> totals)
    {
        uint value = input[Kernel.ThreadId.X], sum = value;
        for (int offset = 16; offset > 0; offset /= 2)
            sum += Kernel.ShuffleDown(sum, offset);
        uint largest = Kernel.WarpMax(value);
        AtomicOps.AtomicMin(ref totals[2], value);
        if (Kernel.LaneId != 0) return;
        Kernel.AtomicAdd(ref totals[0], sum);
        Kernel.AtomicMax(ref totals[1], largest);
        Kernel.AtomicCompareExchange(ref totals[3], 0u, 7u);
    }

    [Kernel(EnableCausalOrdering = true)]
    public static void relay(Span<int> flags, Span<int> data, Span<int> seen)
    {
        int i = Kernel.ThreadId.X, next = (i + 1) % seen.Length;
        data[i] = 3 * i;
        flags[i] = 1;
        while (flags[next] == 0) { }
        seen[i] = data[next];
    }

    [Kernel]
    public static void größe(Span<Body> bodies, float gain)
    {
        int ι = Kernel.ThreadId.X;
        if (ι < bodies.Length && bodies[ι].Alive)
            bodies[ι].Mass *= gain * STEP + bodies[ι].Kind;
    }
}
