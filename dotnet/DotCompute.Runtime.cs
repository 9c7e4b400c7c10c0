// What the launchers from dcc --csharp need: dcc's runtime, libdcc-runtime.so, as .NET sees it.
#pragma warning disable
#nullable disable

using System;
using System.Buffers;
using System.Runtime.InteropServices;

namespace DotCompute;

/// <summary>The runtime refused a call, or a kernel faulted.</summary>
internal sealed class DotComputeException(int status, string message) : Exception(message)
{
    /// <summary>A dc_status of runtime.h.</summary>
    public int Status => status;
}

/// <summary>The threads of a launch. A number alone is a grid of one dimension.</summary>
[StructLayout(LayoutKind.Sequential)]
internal struct Grid
{
    private record struct Extent(long Rank, long X, long Y, long Z);

    private Extent threads, block;
    private long sharedBytes;

    public Grid(long x) => threads = new(1, x, 1, 1);
    public Grid(long x, long y) => threads = new(2, x, y, 1);
    public Grid(long x, long y, long z) => threads = new(3, x, y, z);
    public static implicit operator Grid(long x) => new(x);

    public readonly Grid Block(long x, long y = 1, long z = 1) => this with { block = new(3, x, y, z) };
    public readonly Grid SharedBytes(long bytes) => this with { sharedBytes = bytes };
}

/// <summary>Where kernels run. A launch that names none runs on the best that is present.</summary>
internal sealed class Device : SafeHandle
{
    /// <param name="backend">"cpu", "cuda", "opencl" or "vulkan".</param>
    public Device(string backend, int index = 0, int maxThreads = 0) : base(0, true)
    {
        Native.Check(Native.dc_device_open(new(backend, index, maxThreads), out handle));
    }

    public override bool IsInvalid => handle == 0;

    protected override bool ReleaseHandle()
    {
        Native.dc_device_close(handle);
        return true;
    }
}

/// <summary>A ring kernel. It starts inactive, and keeps its memory pinned until it is disposed of.</summary>
internal sealed unsafe class Ring<TIn, TOut> : SafeHandle where TIn : unmanaged where TOut : unmanaged
{
    private readonly Native.Pinned[] pinned;

    public Ring(nint kernel, string name, string backend, params Native.Pinned[] arguments) : base(0, true)
    {
        pinned = arguments;
        var described = Array.ConvertAll(arguments, item => new Native.Argument(item.Name, (nint)item.Handle.Pointer, item.Bytes));
        int status = Native.dc_ring_launch(Native.dc_kernel_module(kernel), name, new(backend, 0, 0, 0), described, (nuint)described.Length, out handle);
        if (status != 0)
            Unpin();
        Native.Check(status);
    }

    public override bool IsInvalid => handle == 0;

    public void Activate() => Native.Check(Native.dc_ring_activate(this));
    /// <summary>Pauses the kernel, and brings its spans up to date.</summary>
    public void Deactivate() => Native.Check(Native.dc_ring_deactivate(this, long.MaxValue));
    /// <summary>Makes this kernel's replies the messages of another. Neither may have been active.</summary>
    public void Connect<TNext>(Ring<TOut, TNext> sink) where TNext : unmanaged => Native.Check(Native.dc_ring_connect(this, sink));
    /// <summary>Waits for room.</summary>
    public void Send(TIn message) => Native.Check(Native.dc_ring_send(this, &message, (nuint)sizeof(TIn), long.MaxValue));
    /// <summary>Gives the messages that are left some time, and stops the kernel for good.</summary>
    public void Terminate(TimeSpan timeout) => Native.Check(Native.dc_ring_terminate(this, Nanoseconds(timeout), 0));

    /// <summary>False if no reply comes in time, or none can come any more.</summary>
    public bool TryReceive(out TOut reply, TimeSpan timeout)
    {
        const int Timeout = 7, Closed = 8;
        TOut received = default;
        int status = Native.dc_ring_receive(this, &received, (nuint)sizeof(TOut), Nanoseconds(timeout));
        Native.Check(status is Timeout or Closed ? 0 : status);
        reply = received;
        return status == 0;
    }

    protected override bool ReleaseHandle()
    {
        Native.dc_ring_destroy(handle);
        Unpin();
        return true;
    }

    private void Unpin() => Array.ForEach(pinned, item => item.Handle.Dispose());

    private static long Nanoseconds(TimeSpan time) =>
        time.Ticks is < 0 or > long.MaxValue / 100 ? long.MaxValue : time.Ticks * 100;
}

/// <summary>The C API, for the launchers.</summary>
internal static unsafe class Native
{
    private const string Library = "dcc-runtime";

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct HostMemory(void* address, int count, int size)
    {
        private readonly int place = 0;
        private readonly void* start = address;
        private readonly nuint offset = 0, bytes = (nuint)count * (nuint)size;
    }

    public record struct Pinned(string Name, MemoryHandle Handle, nuint Bytes);
    public record struct Argument([field: MarshalAs(UnmanagedType.LPUTF8Str)] string Name, nint Data, nuint Bytes);
    public record struct DeviceOptions(string Backend, int Index, int MaxThreads);
    public record struct RingOptions(string Backend, int Device, long Capacity, long Threads);

    public static void Check(int status)
    {
        if (status != 0)
            throw new DotComputeException(status, Marshal.PtrToStringUTF8(dc_last_error()));
    }

    public static void CheckSize<T>(int bytes) where T : unmanaged
    {
        if (sizeof(T) != bytes)
            throw new ArgumentException($"The kernel takes a type of {bytes} bytes, but {typeof(T)} has {sizeof(T)}.");
    }

    public static Pinned Pin<T>(string name, ReadOnlyMemory<T> memory) where T : unmanaged =>
        new(name, memory.Pin(), (nuint)memory.Length * (nuint)sizeof(T));

    public static void Launch(Device device, nint kernel, Grid grid, ReadOnlySpan<HostMemory> arguments)
    {
        bool isHeld = false;
        device?.DangerousAddRef(ref isHeld);
        try
        {
            fixed (HostMemory* first = arguments)
                Check(dc_launch(dc_device_stream(device?.DangerousGetHandle() ?? 0), kernel, &grid, first, (nuint)arguments.Length));
        }
        finally
        {
            if (isHeld)
                device.DangerousRelease();
        }
    }

    [DllImport(Library)] private static extern nint dc_last_error();
    [DllImport(Library)] private static extern nint dc_device_stream(nint device);
    [DllImport(Library)] private static extern int dc_launch(nint stream, nint kernel, Grid* grid, HostMemory* arguments, nuint count);
    [DllImport(Library)] public static extern int dc_device_open(in DeviceOptions options, out nint device);
    [DllImport(Library)] public static extern void dc_device_close(nint device);
    [DllImport(Library)] public static extern nint dc_kernel_module(nint kernel);
    [DllImport(Library)] public static extern int dc_ring_launch(nint module, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, in RingOptions options, Argument[] arguments, nuint count, out nint ring);
    [DllImport(Library)] public static extern int dc_ring_connect(SafeHandle source, SafeHandle sink);
    [DllImport(Library)] public static extern int dc_ring_activate(SafeHandle ring);
    [DllImport(Library)] public static extern int dc_ring_deactivate(SafeHandle ring, long timeout);
    [DllImport(Library)] public static extern int dc_ring_send(SafeHandle ring, void* message, nuint size, long timeout);
    [DllImport(Library)] public static extern int dc_ring_receive(SafeHandle ring, void* message, nuint size, long timeout);
    [DllImport(Library)] public static extern int dc_ring_terminate(SafeHandle ring, long timeout, nint leftovers);
    [DllImport(Library)] public static extern void dc_ring_destroy(nint ring);
}
