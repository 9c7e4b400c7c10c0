// Runs each kernel of probes.cs on .NET, one thread after another, on the files in a folder.
using System;
using System.IO;
using System.Runtime.InteropServices;

namespace DotCompute.Generators;

public sealed class KernelAttribute : Attribute { }

public static class Kernel
{
    public static (int X, int Y) ThreadId;

    private delegate void Probe(ReadOnlySpan<long> a, ReadOnlySpan<long> b, ReadOnlySpan<double> x, Span<long> o);

    public static void Main(string[] arguments)
    {
        T[] Read<T>(string name) where T : struct =>
            MemoryMarshal.Cast<byte, T>(File.ReadAllBytes(Path.Combine(arguments[0], name))).ToArray();
        long[] a = Read<long>("a"), b = Read<long>("b");
        double[] x = Read<double>("x");
        foreach (var method in typeof(Probes.Rules.Probe).GetMethods())
        {
            if (!method.IsDefined(typeof(KernelAttribute), false))
                continue;
            var probe = method.CreateDelegate<Probe>();
            var results = new long[a.Length * Probes.Rules.Row.Width];
            for (ThreadId.X = 0; ThreadId.X < a.Length; ThreadId.X++)
                probe(a, b, x, results);
            File.WriteAllBytes(Path.Combine(arguments[0], method.Name), MemoryMarshal.AsBytes(results.AsSpan()));
        }
    }
}
