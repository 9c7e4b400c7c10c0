// The parts of .NET's library that a kernel can use. Only dcc reads this file: a struct here may
// have a base, whose static members it shares, and a generic method is checked at each use.
namespace System;

public readonly struct ReadOnlySpan<T>
{
    public bool IsEmpty => this.Length == 0;
    [Builtin("slice")] public extern ReadOnlySpan<T> Slice(int start, int length);
    public ReadOnlySpan<T> Slice(int start) => Slice(start, this.Length - start);
}

public readonly struct Span<T>
{
    public bool IsEmpty => this.Length == 0;
    [Builtin("slice")] public extern Span<T> Slice(int start, int length);
    public Span<T> Slice(int start) => Slice(start, this.Length - start);
    public Span<T> AsSpan() => this;
    public Span<T> AsSpan(int start) => Slice(start);
    public Span<T> AsSpan(int start, int length) => Slice(start, length);
    public void Clear() => Fill(default);

    public void Fill(T value)
    {
        foreach (ref T element in this)
            element = value;
    }
}

public enum MidpointRounding { ToEven, AwayFromZero, ToZero, ToNegativeInfinity, ToPositiveInfinity }

public struct Guid
{
    public int a;
    public short b, c;
    public byte d, e, f, g, h, i, j, k;

    public static Guid Empty => default;
}

/// For `float` and `double`, with the results that .NET gives for NaNs and signed zeros.
public static class Reals
{
    [Builtin("isnan")] public static extern bool IsNaN<T>(T x);
    [Builtin("signbit")] public static extern bool IsNegative<T>(T x);
    [Builtin("select")] private static extern T Select<T>(bool test, T yes, T no);
    [Builtin("round")] private static extern T RoundAway<T>(T x);

    public static T Min<T>(T a, T b) => Select(a < b | IsNaN(a) | (a == b & IsNegative(a)), a, b);
    public static T Max<T>(T a, T b) => Select(a > b | IsNaN(a) | (a == b & IsNegative(b)), a, b);

    public static T Round<T>(T x, MidpointRounding mode) => mode switch
    {
        MidpointRounding.ToEven => T.Round(x),
        MidpointRounding.AwayFromZero => RoundAway(x),
        MidpointRounding.ToZero => T.Truncate(x),
        MidpointRounding.ToNegativeInfinity => T.Floor(x),
        _ => T.Ceiling(x),
    };

    public static T Round<T>(T x, int digits, MidpointRounding mode, T limit)
    {
        T scale = 1;
        for (int i = 0; i < digits; i++)
            scale *= 10;
        return T.Abs(x) < limit ? Round(x * scale, mode) / scale : x;
    }
}

public static class MathF
{
    public const float E = 2.7182818284590452354f, PI = 3.14159265358979323846f, Tau = 6.283185307179586476925f;

    [Builtin("sin")] public static extern float Sin(float x);
    [Builtin("cos")] public static extern float Cos(float x);
    [Builtin("tan")] public static extern float Tan(float x);
    [Builtin("asin")] public static extern float Asin(float x);
    [Builtin("acos")] public static extern float Acos(float x);
    [Builtin("atan")] public static extern float Atan(float x);
    [Builtin("sinh")] public static extern float Sinh(float x);
    [Builtin("cosh")] public static extern float Cosh(float x);
    [Builtin("tanh")] public static extern float Tanh(float x);
    [Builtin("asinh")] public static extern float Asinh(float x);
    [Builtin("acosh")] public static extern float Acosh(float x);
    [Builtin("atanh")] public static extern float Atanh(float x);
    [Builtin("exp")] public static extern float Exp(float x);
    [Builtin("log")] public static extern float Log(float x);
    [Builtin("log2")] public static extern float Log2(float x);
    [Builtin("log10")] public static extern float Log10(float x);
    [Builtin("sqrt")] public static extern float Sqrt(float x);
    [Builtin("cbrt")] public static extern float Cbrt(float x);
    [Builtin("floor")] public static extern float Floor(float x);
    [Builtin("ceil")] public static extern float Ceiling(float x);
    [Builtin("trunc")] public static extern float Truncate(float x);
    [Builtin("rint")] public static extern float Round(float x);
    [Builtin("fabs")] public static extern float Abs(float x);
    [Builtin("rsqrt")] public static extern float ReciprocalSqrtEstimate(float x);
    [Builtin("atan2")] public static extern float Atan2(float x, float y);
    [Builtin("pow")] public static extern float Pow(float x, float y);
    [Builtin("copysign")] public static extern float CopySign(float x, float y);
    [Builtin("fma")] public static extern float FusedMultiplyAdd(float x, float y, float z);
    [Builtin("ldexp")] public static extern float ScaleB(float x, int n);
    public static float Log(float x, float newBase) => newBase == 1 | (x != 1 & (newBase == 0 | newBase == float.PositiveInfinity)) ? float.NaN : Log(x) / Log(newBase);
    public static float Round(float x, MidpointRounding mode) => Reals.Round(x, mode);
    public static float Round(float x, int digits, MidpointRounding mode = MidpointRounding.ToEven) => Reals.Round(x, digits, mode, 1e8f);
    public static float ReciprocalEstimate(float x) => 1 / x;
    public static (float Sin, float Cos) SinCos(float x) => (Sin(x), Cos(x));
    public static float Min(float a, float b) => Reals.Min(a, b);
    public static float Max(float a, float b) => Reals.Max(a, b);
    public static float Clamp(float value, float min, float max) => value < min ? min : value > max ? max : value;
    public static int Sign(float x) => x < 0 ? -1 : x > 0 ? 1 : 0;
}

public static class Math
{
    public const double E = 2.7182818284590452354, PI = 3.14159265358979323846, Tau = 6.283185307179586476925;

    [Builtin("sin")] public static extern double Sin(double x);
    [Builtin("cos")] public static extern double Cos(double x);
    [Builtin("tan")] public static extern double Tan(double x);
    [Builtin("asin")] public static extern double Asin(double x);
    [Builtin("acos")] public static extern double Acos(double x);
    [Builtin("atan")] public static extern double Atan(double x);
    [Builtin("sinh")] public static extern double Sinh(double x);
    [Builtin("cosh")] public static extern double Cosh(double x);
    [Builtin("tanh")] public static extern double Tanh(double x);
    [Builtin("asinh")] public static extern double Asinh(double x);
    [Builtin("acosh")] public static extern double Acosh(double x);
    [Builtin("atanh")] public static extern double Atanh(double x);
    [Builtin("exp")] public static extern double Exp(double x);
    [Builtin("log")] public static extern double Log(double x);
    [Builtin("log2")] public static extern double Log2(double x);
    [Builtin("log10")] public static extern double Log10(double x);
    [Builtin("sqrt")] public static extern double Sqrt(double x);
    [Builtin("cbrt")] public static extern double Cbrt(double x);
    [Builtin("floor")] public static extern double Floor(double x);
    [Builtin("ceil")] public static extern double Ceiling(double x);
    [Builtin("trunc")] public static extern double Truncate(double x);
    [Builtin("rint")] public static extern double Round(double x);
    [Builtin("fabs")] public static extern double Abs(double x);
    [Builtin("rsqrt")] public static extern double ReciprocalSqrtEstimate(double x);
    [Builtin("atan2")] public static extern double Atan2(double x, double y);
    [Builtin("pow")] public static extern double Pow(double x, double y);
    [Builtin("copysign")] public static extern double CopySign(double x, double y);
    [Builtin("fma")] public static extern double FusedMultiplyAdd(double x, double y, double z);
    [Builtin("ldexp")] public static extern double ScaleB(double x, int n);
    public static double Log(double x, double newBase) => newBase == 1 | (x != 1 & (newBase == 0 | newBase == double.PositiveInfinity)) ? double.NaN : Log(x) / Log(newBase);
    public static double Round(double x, MidpointRounding mode) => Reals.Round(x, mode);
    public static double Round(double x, int digits, MidpointRounding mode = MidpointRounding.ToEven) => Reals.Round(x, digits, mode, 1e16);
    public static double ReciprocalEstimate(double x) => 1 / x;
    public static (double Sin, double Cos) SinCos(double x) => (Sin(x), Cos(x));
    public static double Min(double a, double b) => Reals.Min(a, b);
    public static double Max(double a, double b) => Reals.Max(a, b);
    public static double Clamp(double value, double min, double max) => value < min ? min : value > max ? max : value;
    public static int Sign(double x) => x < 0 ? -1 : x > 0 ? 1 : 0;

    [Builtin("fabs")] public static extern float Abs(float x);
    public static float Min(float a, float b) => Reals.Min(a, b);
    public static float Max(float a, float b) => Reals.Max(a, b);
    public static float Clamp(float value, float min, float max) => MathF.Clamp(value, min, max);
    public static int Sign(float x) => MathF.Sign(x);
    public static int Sign(long x) => x < 0 ? -1 : x > 0 ? 1 : 0;
    public static int Sign(int x) => x < 0 ? -1 : x > 0 ? 1 : 0;
    public static long BigMul(int a, int b) => (long)a * b;
    public static int DivRem(int a, int b, out int remainder) { remainder = a % b; return a / b; }
    public static (T Quotient, T Remainder) DivRem<T>(T a, T b) => ((T)(a / b), (T)(a % b));
    [Builtin("abs")] public static extern sbyte Abs(sbyte x);
    [Builtin("abs")] public static extern short Abs(short x);
    [Builtin("abs")] public static extern int Abs(int x);
    [Builtin("abs")] public static extern long Abs(long x);
    [Builtin("min")] public static extern sbyte Min(sbyte a, sbyte b);
    [Builtin("max")] public static extern sbyte Max(sbyte a, sbyte b);
    public static sbyte Clamp(sbyte value, sbyte min, sbyte max) => Min(Max(value, min), max);
    [Builtin("min")] public static extern byte Min(byte a, byte b);
    [Builtin("max")] public static extern byte Max(byte a, byte b);
    public static byte Clamp(byte value, byte min, byte max) => Min(Max(value, min), max);
    [Builtin("min")] public static extern short Min(short a, short b);
    [Builtin("max")] public static extern short Max(short a, short b);
    public static short Clamp(short value, short min, short max) => Min(Max(value, min), max);
    [Builtin("min")] public static extern ushort Min(ushort a, ushort b);
    [Builtin("max")] public static extern ushort Max(ushort a, ushort b);
    public static ushort Clamp(ushort value, ushort min, ushort max) => Min(Max(value, min), max);
    [Builtin("min")] public static extern int Min(int a, int b);
    [Builtin("max")] public static extern int Max(int a, int b);
    public static int Clamp(int value, int min, int max) => Min(Max(value, min), max);
    [Builtin("min")] public static extern uint Min(uint a, uint b);
    [Builtin("max")] public static extern uint Max(uint a, uint b);
    public static uint Clamp(uint value, uint min, uint max) => Min(Max(value, min), max);
    [Builtin("min")] public static extern long Min(long a, long b);
    [Builtin("max")] public static extern long Max(long a, long b);
    public static long Clamp(long value, long min, long max) => Min(Max(value, min), max);
    [Builtin("min")] public static extern ulong Min(ulong a, ulong b);
    [Builtin("max")] public static extern ulong Max(ulong a, ulong b);
    public static ulong Clamp(ulong value, ulong min, ulong max) => Min(Max(value, min), max);
}

public readonly struct Single : MathF
{
    public const float MaxValue = 3.40282347e38f, MinValue = -MaxValue, Epsilon = 1.4e-45f, Pi = MathF.PI;
    public const float PositiveInfinity = 1f / 0, NegativeInfinity = -1f / 0, NaN = 0f / 0, NegativeZero = -0f;

    [Builtin("isnan")] public static extern bool IsNaN(float x);
    [Builtin("isinf")] public static extern bool IsInfinity(float x);
    [Builtin("isfinite")] public static extern bool IsFinite(float x);
    [Builtin("isnormal")] public static extern bool IsNormal(float x);
    [Builtin("signbit")] public static extern bool IsNegative(float x);
    [Builtin("exp2")] public static extern float Exp2(float x);
    [Builtin("exp10")] public static extern float Exp10(float x);
    [Builtin("hypot")] public static extern float Hypot(float x, float y);
    public static bool IsPositiveInfinity(float x) => x == PositiveInfinity;
    public static bool IsNegativeInfinity(float x) => x == NegativeInfinity;
    public static float Lerp(float a, float b, float amount) => a * (1 - amount) + b * amount;
    public static float Zero => 0;
    public static float One => 1;
    public static float CreateTruncating<T>(T value) => (float)value;
}

public readonly struct Double : Math
{
    public const double MaxValue = 1.7976931348623157e308, MinValue = -MaxValue, Epsilon = 4.9406564584124654e-324, Pi = Math.PI;
    public const double PositiveInfinity = 1d / 0, NegativeInfinity = -1d / 0, NaN = 0d / 0, NegativeZero = -0d;

    [Builtin("isnan")] public static extern bool IsNaN(double x);
    [Builtin("isinf")] public static extern bool IsInfinity(double x);
    [Builtin("isfinite")] public static extern bool IsFinite(double x);
    [Builtin("isnormal")] public static extern bool IsNormal(double x);
    [Builtin("signbit")] public static extern bool IsNegative(double x);
    [Builtin("exp2")] public static extern double Exp2(double x);
    [Builtin("exp10")] public static extern double Exp10(double x);
    [Builtin("hypot")] public static extern double Hypot(double x, double y);
    public static bool IsPositiveInfinity(double x) => x == PositiveInfinity;
    public static bool IsNegativeInfinity(double x) => x == NegativeInfinity;
    public static double Lerp(double a, double b, double amount) => a * (1 - amount) + b * amount;
    public static double Zero => 0;
    public static double One => 1;
    public static double CreateTruncating<T>(T value) => (double)value;
}

public readonly struct Half
{
    public static Half Zero => default;
    public static Half One => (Half)1;
    public static Half MaxValue => (Half)65504;
    public static Half MinValue => (Half)(-65504);
    public static bool IsNaN(Half x) => x != x;
}

public readonly struct Char
{
    public const char MinValue = '\0', MaxValue = '\uffff';
}

public readonly struct SByte : Math
{
    public const sbyte MinValue = -128, MaxValue = 127;
    public static sbyte Zero => 0;
    public static sbyte One => 1;
}

public readonly struct Byte : Math
{
    public const byte MinValue = 0, MaxValue = 255;
    public static byte Zero => 0;
    public static byte One => 1;
}

public readonly struct Int16 : Math
{
    public const short MinValue = -32768, MaxValue = 32767;
    public static short Zero => 0;
    public static short One => 1;
}

public readonly struct UInt16 : Math
{
    public const ushort MinValue = 0, MaxValue = 65535;
    public static ushort Zero => 0;
    public static ushort One => 1;
}

public readonly struct Int32 : Math
{
    public const int MinValue = -2147483648, MaxValue = 2147483647;
    public static int Zero => 0;
    public static int One => 1;
    [Builtin("popcount")] public static extern int PopCount(int x);
    [Builtin("clz")] public static extern int LeadingZeroCount(int x);
    [Builtin("ctz")] public static extern int TrailingZeroCount(int x);
    [Builtin("rotateleft")] public static extern int RotateLeft(int x, int count);
    [Builtin("rotateright")] public static extern int RotateRight(int x, int count);
}

public readonly struct UInt32 : Math
{
    public const uint MinValue = 0, MaxValue = 4294967295;
    public static uint Zero => 0;
    public static uint One => 1;
    [Builtin("popcount")] public static extern uint PopCount(uint x);
    [Builtin("clz")] public static extern uint LeadingZeroCount(uint x);
    [Builtin("ctz")] public static extern uint TrailingZeroCount(uint x);
    [Builtin("rotateleft")] public static extern uint RotateLeft(uint x, int count);
    [Builtin("rotateright")] public static extern uint RotateRight(uint x, int count);
}

public readonly struct Int64 : Math
{
    public const long MinValue = -9223372036854775808, MaxValue = 9223372036854775807;
    public static long Zero => 0;
    public static long One => 1;
    [Builtin("popcount")] public static extern long PopCount(long x);
    [Builtin("clz")] public static extern long LeadingZeroCount(long x);
    [Builtin("ctz")] public static extern long TrailingZeroCount(long x);
    [Builtin("rotateleft")] public static extern long RotateLeft(long x, int count);
    [Builtin("rotateright")] public static extern long RotateRight(long x, int count);
}

public readonly struct UInt64 : Math
{
    public const ulong MinValue = 0, MaxValue = 18446744073709551615;
    public static ulong Zero => 0;
    public static ulong One => 1;
    [Builtin("popcount")] public static extern ulong PopCount(ulong x);
    [Builtin("clz")] public static extern ulong LeadingZeroCount(ulong x);
    [Builtin("ctz")] public static extern ulong TrailingZeroCount(ulong x);
    [Builtin("rotateleft")] public static extern ulong RotateLeft(ulong x, int count);
    [Builtin("rotateright")] public static extern ulong RotateRight(ulong x, int count);
}

public readonly struct Boolean { }

public static class BitOperations
{
    public static int PopCount(uint x) => (int)uint.PopCount(x);
    public static int LeadingZeroCount(uint x) => (int)uint.LeadingZeroCount(x);
    public static int TrailingZeroCount(uint x) => (int)uint.TrailingZeroCount(x);
    public static uint RotateLeft(uint x, int count) => uint.RotateLeft(x, count);
    public static uint RotateRight(uint x, int count) => uint.RotateRight(x, count);
    public static int Log2(uint x) => 31 - LeadingZeroCount(x | 1);
    public static int PopCount(ulong x) => (int)ulong.PopCount(x);
    public static int LeadingZeroCount(ulong x) => (int)ulong.LeadingZeroCount(x);
    public static int TrailingZeroCount(ulong x) => (int)ulong.TrailingZeroCount(x);
    public static ulong RotateLeft(ulong x, int count) => ulong.RotateLeft(x, count);
    public static ulong RotateRight(ulong x, int count) => ulong.RotateRight(x, count);
    public static int Log2(ulong x) => 63 - LeadingZeroCount(x | 1);
    public static int TrailingZeroCount(int x) => int.TrailingZeroCount(x);
    public static int TrailingZeroCount(long x) => (int)long.TrailingZeroCount(x);
    public static bool IsPow2<T>(T x) => x > 0 & (x & (x - 1)) == 0;
}

public static class BitConverter
{
    [Builtin("bit_cast")] public static extern int SingleToInt32Bits(float value);
    [Builtin("bit_cast")] public static extern float Int32BitsToSingle(int value);
    [Builtin("bit_cast")] public static extern uint SingleToUInt32Bits(float value);
    [Builtin("bit_cast")] public static extern float UInt32BitsToSingle(uint value);
    [Builtin("bit_cast")] public static extern long DoubleToInt64Bits(double value);
    [Builtin("bit_cast")] public static extern double Int64BitsToDouble(long value);
    [Builtin("bit_cast")] public static extern ulong DoubleToUInt64Bits(double value);
    [Builtin("bit_cast")] public static extern double UInt64BitsToDouble(ulong value);
    [Builtin("bit_cast")] public static extern short HalfToInt16Bits(Half value);
    [Builtin("bit_cast")] public static extern Half Int16BitsToHalf(short value);
    [Builtin("bit_cast")] public static extern ushort HalfToUInt16Bits(Half value);
    [Builtin("bit_cast")] public static extern Half UInt16BitsToHalf(ushort value);
}

public static class Unsafe
{
    [Builtin("bit_cast")] public static extern TTo BitCast<TFrom, TTo>(TFrom value);
    [Builtin("size_of")] public static extern int SizeOf<T>();
}

/// Each is a full fence too. Unlike the intrinsics, the first three return the new value.
public static class Interlocked
{
    public static T Add<T>(ref T target, T value) => Fence(AtomicOps.AtomicAdd(ref Fence(ref target), value)) + value;
    public static T Increment<T>(ref T target) => Add(ref target, (T)1);
    public static T Decrement<T>(ref T target) => Add(ref target, unchecked((T)(-1)));
    public static T And<T>(ref T target, T value) => Fence(AtomicOps.AtomicAnd(ref Fence(ref target), value));
    public static T Or<T>(ref T target, T value) => Fence(AtomicOps.AtomicOr(ref Fence(ref target), value));
    public static T Exchange<T>(ref T target, T value) => Fence(AtomicOps.AtomicExchange(ref Fence(ref target), value));
    public static T CompareExchange<T>(ref T target, T value, T comparand) => Fence(AtomicOps.AtomicCompareExchange(ref Fence(ref target), comparand, value));
    public static T Read<T>(ref T target) => AtomicOps.AtomicLoad(ref target);
    public static void MemoryBarrier() => AtomicOps.ThreadFence();

    private static ref T Fence<T>(ref T target) { MemoryBarrier(); return ref target; }
    private static T Fence<T>(T value) { MemoryBarrier(); return value; }
}

public static class Volatile
{
    public static T Read<T>(ref T target) => AtomicOps.AtomicLoad(ref target);
    public static void Write<T>(ref T target, T value) => AtomicOps.AtomicStore(ref target, value);
}

public static class Thread
{
    public static void MemoryBarrier() => AtomicOps.ThreadFence();
}

namespace Numerics;

public struct Vector2
{
    public float X, Y;

    public Vector2(float x, float y) { X = x; Y = y; }
    public Vector2(float value) : this(value, value) { }

    public static Vector2 Zero => default;
    public static Vector2 One => new(1);
    public static Vector2 UnitX => new() { X = 1 };
    public static Vector2 UnitY => new() { Y = 1 };
    public static Vector2 operator +(Vector2 a, Vector2 b) => new(a.X + b.X, a.Y + b.Y);
    public static Vector2 operator -(Vector2 a, Vector2 b) => new(a.X - b.X, a.Y - b.Y);
    public static Vector2 operator *(Vector2 a, Vector2 b) => new(a.X * b.X, a.Y * b.Y);
    public static Vector2 operator /(Vector2 a, Vector2 b) => new(a.X / b.X, a.Y / b.Y);
    public static Vector2 operator *(Vector2 a, float b) => a * new Vector2(b);
    public static Vector2 operator *(float a, Vector2 b) => b * a;
    public static Vector2 operator /(Vector2 a, float b) => a / new Vector2(b);
    public static Vector2 operator -(Vector2 a) => new(-a.X, -a.Y);
    public static bool operator ==(Vector2 a, Vector2 b) => a.X == b.X & a.Y == b.Y;
    public static bool operator !=(Vector2 a, Vector2 b) => !(a == b);
    public static Vector2 Min(Vector2 a, Vector2 b) => new(MathF.Min(a.X, b.X), MathF.Min(a.Y, b.Y));
    public static Vector2 Max(Vector2 a, Vector2 b) => new(MathF.Max(a.X, b.X), MathF.Max(a.Y, b.Y));
    public static Vector2 Abs(Vector2 a) => new(MathF.Abs(a.X), MathF.Abs(a.Y));
    public static Vector2 Clamp(Vector2 a, Vector2 min, Vector2 max) => Min(Max(a, min), max);
    public static Vector2 Lerp(Vector2 a, Vector2 b, float amount) => a * (1 - amount) + b * amount;
    public static Vector2 Normalize(Vector2 a) => a / a.Length();
    public static float Dot(Vector2 a, Vector2 b) => a.X * b.X + a.Y * b.Y;
    public static float Distance(Vector2 a, Vector2 b) => (a - b).Length();
    public static float DistanceSquared(Vector2 a, Vector2 b) => (a - b).LengthSquared();
    public readonly float Length() => MathF.Sqrt(LengthSquared());
    public readonly float LengthSquared() => Dot(this, this);
}

public struct Vector3
{
    public float X, Y, Z;

    public Vector3(float x, float y, float z) { X = x; Y = y; Z = z; }
    public Vector3(float value) : this(value, value, value) { }
    public Vector3(Vector2 v, float last) : this(v.X, v.Y, last) { }

    public static Vector3 Zero => default;
    public static Vector3 One => new(1);
    public static Vector3 UnitX => new() { X = 1 };
    public static Vector3 UnitY => new() { Y = 1 };
    public static Vector3 UnitZ => new() { Z = 1 };
    public static Vector3 operator +(Vector3 a, Vector3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static Vector3 operator -(Vector3 a, Vector3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
    public static Vector3 operator *(Vector3 a, Vector3 b) => new(a.X * b.X, a.Y * b.Y, a.Z * b.Z);
    public static Vector3 operator /(Vector3 a, Vector3 b) => new(a.X / b.X, a.Y / b.Y, a.Z / b.Z);
    public static Vector3 operator *(Vector3 a, float b) => a * new Vector3(b);
    public static Vector3 operator *(float a, Vector3 b) => b * a;
    public static Vector3 operator /(Vector3 a, float b) => a / new Vector3(b);
    public static Vector3 operator -(Vector3 a) => new(-a.X, -a.Y, -a.Z);
    public static bool operator ==(Vector3 a, Vector3 b) => a.X == b.X & a.Y == b.Y & a.Z == b.Z;
    public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
    public static Vector3 Min(Vector3 a, Vector3 b) => new(MathF.Min(a.X, b.X), MathF.Min(a.Y, b.Y), MathF.Min(a.Z, b.Z));
    public static Vector3 Max(Vector3 a, Vector3 b) => new(MathF.Max(a.X, b.X), MathF.Max(a.Y, b.Y), MathF.Max(a.Z, b.Z));
    public static Vector3 Abs(Vector3 a) => new(MathF.Abs(a.X), MathF.Abs(a.Y), MathF.Abs(a.Z));
    public static Vector3 Clamp(Vector3 a, Vector3 min, Vector3 max) => Min(Max(a, min), max);
    public static Vector3 Lerp(Vector3 a, Vector3 b, float amount) => a * (1 - amount) + b * amount;
    public static Vector3 Normalize(Vector3 a) => a / a.Length();
    public static float Dot(Vector3 a, Vector3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;
    public static float Distance(Vector3 a, Vector3 b) => (a - b).Length();
    public static float DistanceSquared(Vector3 a, Vector3 b) => (a - b).LengthSquared();
    public static Vector3 Cross(Vector3 a, Vector3 b) => new(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);
    public readonly float Length() => MathF.Sqrt(LengthSquared());
    public readonly float LengthSquared() => Dot(this, this);
}

public struct Vector4
{
    public float X, Y, Z, W;

    public Vector4(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
    public Vector4(float value) : this(value, value, value, value) { }
    public Vector4(Vector3 v, float last) : this(v.X, v.Y, v.Z, last) { }

    public static Vector4 Zero => default;
    public static Vector4 One => new(1);
    public static Vector4 UnitX => new() { X = 1 };
    public static Vector4 UnitY => new() { Y = 1 };
    public static Vector4 UnitZ => new() { Z = 1 };
    public static Vector4 UnitW => new() { W = 1 };
    public static Vector4 operator +(Vector4 a, Vector4 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z, a.W + b.W);
    public static Vector4 operator -(Vector4 a, Vector4 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z, a.W - b.W);
    public static Vector4 operator *(Vector4 a, Vector4 b) => new(a.X * b.X, a.Y * b.Y, a.Z * b.Z, a.W * b.W);
    public static Vector4 operator /(Vector4 a, Vector4 b) => new(a.X / b.X, a.Y / b.Y, a.Z / b.Z, a.W / b.W);
    public static Vector4 operator *(Vector4 a, float b) => a * new Vector4(b);
    public static Vector4 operator *(float a, Vector4 b) => b * a;
    public static Vector4 operator /(Vector4 a, float b) => a / new Vector4(b);
    public static Vector4 operator -(Vector4 a) => new(-a.X, -a.Y, -a.Z, -a.W);
    public static bool operator ==(Vector4 a, Vector4 b) => a.X == b.X & a.Y == b.Y & a.Z == b.Z & a.W == b.W;
    public static bool operator !=(Vector4 a, Vector4 b) => !(a == b);
    public static Vector4 Min(Vector4 a, Vector4 b) => new(MathF.Min(a.X, b.X), MathF.Min(a.Y, b.Y), MathF.Min(a.Z, b.Z), MathF.Min(a.W, b.W));
    public static Vector4 Max(Vector4 a, Vector4 b) => new(MathF.Max(a.X, b.X), MathF.Max(a.Y, b.Y), MathF.Max(a.Z, b.Z), MathF.Max(a.W, b.W));
    public static Vector4 Abs(Vector4 a) => new(MathF.Abs(a.X), MathF.Abs(a.Y), MathF.Abs(a.Z), MathF.Abs(a.W));
    public static Vector4 Clamp(Vector4 a, Vector4 min, Vector4 max) => Min(Max(a, min), max);
    public static Vector4 Lerp(Vector4 a, Vector4 b, float amount) => a * (1 - amount) + b * amount;
    public static Vector4 Normalize(Vector4 a) => a / a.Length();
    public static float Dot(Vector4 a, Vector4 b) => (a.X * b.X + a.Y * b.Y) + (a.Z * b.Z + a.W * b.W);
    public static float Distance(Vector4 a, Vector4 b) => (a - b).Length();
    public static float DistanceSquared(Vector4 a, Vector4 b) => (a - b).LengthSquared();
    public readonly float Length() => MathF.Sqrt(LengthSquared());
    public readonly float LengthSquared() => Dot(this, this);
}
