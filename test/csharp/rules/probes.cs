// Each kernel runs under dcc and under .NET, and the two must write the same numbers.
using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using DotCompute.Generators;
using static System.MathF;
using Wide = System.Int64;

namespace Probes.Rules;

/// <summary>One thread's row of results.</summary>
public ref struct Row(Span<long> all, int thread)
{
    public const int Width = 96;
    private readonly Span<long> cells = all.Slice(thread * Width, Width);
    private int next;

    public void Put(long value) => cells[next++] = value;
    public void Put(ulong value) => Put((long)value + 1);
    public void Put(int value) => Put((long)value + 2);
    public void Put(uint value) => Put((long)value + 3);
    public void Put(short value) => Put((long)value + 4);
    public void Put(byte value) => Put((long)value + 5);
    public void Put(bool value) => Put(value ? 6L : 7L);
    public void Put(float value) => Put(float.IsNaN(value) ? 8L : BitConverter.SingleToInt32Bits(value));
    public void Put(double value) => Put(double.IsNaN(value) ? 9L : BitConverter.DoubleToInt64Bits(value));
}

[Flags]
public enum Side : byte { None, Left = 1, Right = Left << 1, Both = Left | Right, Far = 200, Beyond }

public struct Point
{
    public int X;
    public short Y { get; set; }
    public long Weight { get; init; } = 5;

    public Point(int x) : this(x, (short)(x >> 3)) => X++;
    public Point(int x, short y) { X = x; Y = y; }

    public readonly int Sum => X + Y;
    public int Twice { get => 2 * X; set => X = value / 2; }
    public int this[int axis] { get => axis == 0 ? X : Y; set { if (axis == 0) X = value; else Y = (short)value; } }
    public int Bump() => ++X;

    public static Point operator +(Point a, Point b) => new(a.X + b.X, (short)(a.Y + b.Y));
    public static Point operator -(in Point a) => new() { X = -a.X };
    public static Point operator ++(Point a) => a with { X = a.X + 10 };
    public static implicit operator Point(int x) => new(x);
    public static explicit operator long(Point p) => p.Sum * p.Weight;
}

public readonly record struct Range2(int Low, int High)
{
    public int Size => High - Low;
}

public struct Pair<T>
{
    public T First, Second;
    public Point Origin { get; set; }
    public void Swap() => (First, Second) = (Second, First);
}

[StructLayout(LayoutKind.Explicit)]
public struct Overlay
{
    [FieldOffset(0)] public uint Whole;
    [FieldOffset(2)] public ushort High;
    [FieldOffset(1)] public bool Flag;
}

[InlineArray(4)]
public struct Four { private int element; }

public static class Extensions
{
    public static int Halved(this int value, int by = 2) => value / by;
    public static void Grow(this ref Point point) => point.X += 3;
}

public static partial class Probe
{
    private const uint Big = 4_000_000_000;
    private const long Folded = (Big + -1) * 3 % 1000 + (1 << 33) + (-7 >>> 28) + 'a' + unchecked((byte)300);
    private const float Third = 1 / 3f;
    private static readonly int[] Primes = { 2, 3, 5, 7, 11, 13, 17, 19 };
    private static ReadOnlySpan<byte> Bytes => new byte[] { 1, 200, 0x7F, 0b1010_1010 };
    private static readonly Range2 Größe = new(2, 9);

    [Kernel]
    public static void Integers(ReadOnlySpan<long> a, ReadOnlySpan<long> b, ReadOnlySpan<double> x, Span<long> o)
    {
        int i = Kernel.ThreadId.X;
        if (i >= a.Length) return;
        var r = new Row(o, i);
        Wide l = a[i], m = b[i];
        int p = (int)l, q = (int)m;
        uint u = (uint)l, v = (uint)m;
        ulong w = (ulong)l;
        byte c = (byte)l; sbyte s = (sbyte)m; short h = (short)l; ushort k = (ushort)m; char t = (char)l;
        r.Put(p + q); r.Put(p - q); r.Put(p * q); r.Put(-p); r.Put(~p); r.Put(p + 1 > p); r.Put(p * 2 / 2);
        r.Put(l + m); r.Put(l * m); r.Put(-l); r.Put(w * (ulong)m); r.Put(w + u); r.Put(w + 1);
        r.Put(u + q); r.Put(u + 1); r.Put(u - v); r.Put(-u); r.Put(u * c); r.Put(u + s); r.Put(u > q); r.Put(u + -1);
        r.Put(c + c); r.Put(~c); r.Put(-k); r.Put(s * h); r.Put(t + k); r.Put(c << 24); r.Put(+c); r.Put(c); r.Put(s); r.Put(k);
        r.Put(p << q); r.Put(p >> q); r.Put(p >>> q); r.Put(u >> q); r.Put(l << q); r.Put(l >> q); r.Put(l >>> q);
        r.Put(p << 33); r.Put(l << -1); r.Put(s >>> 2); r.Put(p & m); r.Put(u | v); r.Put(u ^ q); r.Put(p < q ^ u < v);
        if (q != 0 && q != -1) { r.Put(p / q); r.Put(p % q); r.Put(u / v); r.Put(u % v); r.Put(l / q); r.Put(u / q); r.Put(w % v); }
        r.Put(p / 8); r.Put(p % 8); r.Put(p / -7);
        c += 200; r.Put(c); c <<= 3; r.Put(c); s >>>= 1; r.Put(s); h *= h; r.Put(h); k--; r.Put(k); t++; r.Put(t);
        r.Put((ulong)p); r.Put((ulong)u); r.Put((uint)s); r.Put((long)t); r.Put((short)w);
        r.Put(Folded); r.Put(-2147483648); r.Put(0x80000000); r.Put(-9223372036854775808); r.Put(5000000000); r.Put(1ul);
        r.Put(p > 0 ? c : 1); r.Put(p > 0 ? u : 1); r.Put(p > 0 ? q : m); r.Put(sizeof(char));
        r.Put(Math.Min(u, q)); r.Put(Math.Max(u, v)); r.Put(Math.Max(c, (byte)9)); r.Put(Math.Clamp(p, -5, 90)); r.Put(Math.Abs(p | 1));
        r.Put(BitOperations.PopCount(u)); r.Put(BitOperations.Log2(w)); r.Put(BitOperations.RotateLeft(u, q)); r.Put(int.TrailingZeroCount(p));
        r.Put(checked((short)(c + s) * 1000));
    }

    [Kernel]
    public static void Reals(ReadOnlySpan<long> a, ReadOnlySpan<long> b, ReadOnlySpan<double> x, Span<long> o)
    {
        int i = Kernel.ThreadId.X;
        if (i >= a.Length) return;
        var r = new Row(o, i);
        double d = x[i], e = x[(i * 7 + i / 31) % x.Length];
        float f = (float)d, g = (float)e;
        r.Put((int)f); r.Put((uint)f); r.Put((long)f); r.Put((ulong)f); r.Put((byte)f); r.Put((short)f); r.Put((char)f);
        r.Put((int)d); r.Put((uint)d); r.Put((long)d); r.Put((ulong)d); r.Put((sbyte)d); r.Put((ushort)d);
        r.Put((float)a[i]); r.Put((double)a[i]); r.Put((float)(uint)a[i]); r.Put((double)(ulong)a[i]);
        r.Put(f + g); r.Put(f * e); r.Put(f - (int)b[i]); r.Put(f * a[i]); r.Put(-f); r.Put(f * Third); r.Put(f * 0.1); r.Put(1e-3f + 1 / 4);
        r.Put(f < g); r.Put(f >= g); r.Put(f != f); r.Put(f == d); r.Put(f is float.NaN); r.Put(d is > 0 and <= 2.5);
        r.Put(Round(f)); r.Put(Math.Round(d)); r.Put(Math.Round(f)); r.Put(Round(f, MidpointRounding.AwayFromZero));
        r.Put(Floor(f)); r.Put(Math.Ceiling(d)); r.Put(Truncate(f)); r.Put(Math.Abs(f)); r.Put(CopySign(2, float.IsNaN(f) ? 1 : f));
        r.Put(Min(f, g)); r.Put(Max(f, g)); r.Put(Math.Min(d, e)); r.Put(Math.Max(f, e)); r.Put(Math.Max(f, 0));
        r.Put(Math.Clamp(f, -1f, 2f)); r.Put(Math.Clamp(d, 0, 255)); r.Put(float.IsInfinity(f)); r.Put(double.IsFinite(d));
        r.Put(float.MaxValue); r.Put(double.MinValue); r.Put(PI); r.Put(Math.E); r.Put((int)2.99); r.Put((float)Math.PI);
        if (Abs(f) is > 0.1f and < 1000) { r.Put(f % 2); r.Put((float)((Half)f + (Half)0.25f)); r.Put(Math.Sign(f)); }
        f++; r.Put(f); f *= 3; r.Put(f);
    }

    private static int Log(ref int trace, int digit) => (trace = trace * 10 + digit) % 4;
    private static int Weigh(int first, int second = 7, int third = -1) => first * 100 + second * 10 + third;
    private static T Pick<T>(bool first, T a, T b) => first ? a : b;
    private static (int Low, long High) Split(long value) => ((int)value, value >> 32);
    private static ref int Larger(ref int a, ref int b) { if (a > b) return ref a; return ref b; }
    private static bool TryHalve(int value, out int half) { half = value / 2; return value % 2 == 0; }
    private static int Poke(in Point point) => point.Bump() + point.X;
    private static int Spoil(Point point) => point.X = 0;

    [Kernel]
    public static void Objects(ReadOnlySpan<long> a, ReadOnlySpan<long> b, ReadOnlySpan<double> x, Span<long> o)
    {
        int i = Kernel.ThreadId.X;
        if (i >= a.Length) return;
        var r = new Row(o, i);
        int p = (int)a[i], q = (short)b[i], trace = 0;
        Point one = p, two = new(q, 3) { Weight = 2 }, none = new();
        r.Put(one.Sum); r.Put((long)two); r.Put((long)one); r.Put(none.Weight); r.Put((one + two).Y); r.Put((-one).X);
        one.Twice += 6; one[1] -= q; one[0]++; r.Put(one.X); r.Put(one.Y); r.Put((one++).X); r.Put(one.X);
        r.Put(Poke(two)); r.Put(Spoil(two) + two.X); two.Grow(); r.Put(two.Bump()); r.Put(two.X.Halved(by: 3));
        r.Put((one + (one = two)).X);
        var pair = new Pair<long> { First = p, Second = q, Origin = 4 };
        pair.Swap(); pair.Origin.Bump(); r.Put(pair.First); r.Put(pair.Origin.X);
        var (low, high) = Größe with { High = q }; r.Put(high - low); r.Put(Größe.Size);
        var parts = Split(a[i]); r.Put(parts.Low); r.Put(parts.Item2); r.Put(parts == (p, 0));
        (long wide, _) = parts; (p, q) = (q, p + q); r.Put(wide + p - q);
        Overlay bits = new() { Whole = (uint)p }, copy = bits; copy.High ^= 1; r.Put(copy.Whole);
        Four four = default; four[p & 3] = q; foreach (int item in four) r.Put(item);
        int[] cells = { p, q, 3, 4 };
        cells[Log(ref trace, 1)] += Log(ref trace, 2) - Log(ref trace, 3);
        r.Put(Weigh(second: Log(ref trace, 4), first: Log(ref trace, 5))); r.Put(trace);
        int n = q & 1; cells[n++] = n++ + n; r.Put(n + (n = 9) + n);
        Larger(ref cells[2], ref cells[0]) = -1;
        ref int last = ref cells[^1]; last *= 5;
        foreach (ref int cell in cells.AsSpan()[1..^1]) cell++;
        foreach (long cell in cells) r.Put(cell);
        r.Put(Primes[p & 7] * Primes.Length); r.Put(Bytes[q & 3]); r.Put(Pick(p > q, p, a[i]));
        if (TryHalve(p, out var half) && !TryHalve(half, out _)) r.Put(half);
        r.Put(Interlocked.Add(ref o[i * Row.Width + 90], p)); r.Put(Interlocked.CompareExchange(ref o[i * Row.Width + 90], 1, p));
        r.Put(Interlocked.Decrement(ref o[i * Row.Width + 91]));
        var arrow = new Vector3(q & 15, 1, 2) * 2 - Vector3.UnitY; r.Put(Vector3.Dot(arrow, Vector3.Cross(arrow, Vector3.One) + arrow));
        Side side = (Side)p & Side.Both; r.Put((int)(side | Side.Beyond)); r.Put((byte)~side); r.Put(side + 1 > Side.Right); r.Put(Side.Far - side); r.Put(side != 0);
    }

    [Kernel]
    public static void Control(ReadOnlySpan<long> a, ReadOnlySpan<long> b, ReadOnlySpan<double> x, Span<long> o)
    {
        int i = Kernel.ThreadId.X;
        if (i >= a.Length) return;
        var r = new Row(o, i);
        int p = (int)(a[i] % 13), q = (int)(b[i] & 7), total = 0;
        void Add(int amount) { total += Scaled(amount); }
        int Scaled(int amount) => amount * q;
        for (int j = 0, k = 9; j < k; j++, k--)
        {
            switch ((p + j) % 5)
            {
                case 0:
                case -1: continue;
                case 1 when q > 3: Add(j); goto case 2;
                case 2: total--; break;
                default: break;
                case > 3: if (k == 7) break; Add(k); break;
            }
            total *= 3;
        }
        r.Put(total);
        do { if (++total % 3 == 0) continue; if (total % 7 == 0) break; } while (total % 5 != 0);
        r.Put(total);
        for (int row = 0; row < 4; row++)
            for (int column = 0; ; column++)
            {
                if (column > q) break;
                if (row * column == p) goto found;
                total++;
            }
        total = -total;
    found:
        r.Put(total);
        r.Put(p switch { < 0 or 12 => 1, 0 => 2L, var n when n > q => n, not 3 and not 4 => 4, _ => 5 });
        r.Put((Side)q switch { Side.Left => 1.5f, Side.Right or Side.Both => 2, _ => 0 });
        byte small = q > 2 ? (byte)q : default;
        short picked = q switch { 1 => 3, > 4 => 7, _ => 9 };
        r.Put(picked); r.Put(small); r.Put(Search(p, q)); r.Put(q > 1 && (total = 1) > 0 || (total = 2) > 5); r.Put(total);
#if NEVER && !ALWAYS
        this is not C#: "
#elif !NEVER
        r.Put('\n' + '\u00e9' + '\'');
#endif
    }
}

public static partial class Probe
{
    private static int Search(int wanted, int from)
    {
        while (true)
        {
            if (from >= Primes.Length) return -1;
            if (Primes[from++] == wanted) return from;
        }
    }
}
