// Maths with the same bits as in C++. The generator adds the products and the functions, which the engine computes, so
// that no compiler can fuse or reorder them.
using System;
using System.Globalization;

namespace Samestep
{
    /// <summary>A Q32.32 number.</summary>
    public readonly partial struct Fixed : IEquatable<Fixed>, IComparable<Fixed>
    {
        const double One = 1L << 32;

        /// <summary>The value times 2³².</summary>
        public readonly long Raw;

        Fixed(long raw) => Raw = raw;

        public static Fixed Pi => (Fixed)Math.PI;

        public static Fixed FromRaw(long raw) => new Fixed(raw);

        public static implicit operator Fixed(int whole) => new Fixed((long)whole << 32);

        /// <summary>Rounds to nearest, and a half away from zero.</summary>
        public static explicit operator Fixed(double value) => new Fixed(Native.samestep_fixed_from_double(value));

        /// <summary>Exact within ±2,000,000, and so for all that a world takes.</summary>
        public double ToDouble() => Raw / One;
        public static explicit operator double(Fixed value) => value.ToDouble();
        public long Floor() => Raw >> 32;

        public static Fixed operator +(Fixed a, Fixed b) => new Fixed(unchecked(a.Raw + b.Raw));
        public static Fixed operator -(Fixed a, Fixed b) => new Fixed(unchecked(a.Raw - b.Raw));
        public static Fixed operator -(Fixed a) => 0 - a;
        public static bool operator ==(Fixed a, Fixed b) => a.Raw == b.Raw;
        public static bool operator !=(Fixed a, Fixed b) => a.Raw != b.Raw;
        public static bool operator <(Fixed a, Fixed b) => a.Raw < b.Raw;
        public static bool operator >(Fixed a, Fixed b) => a.Raw > b.Raw;
        public static bool operator <=(Fixed a, Fixed b) => a.Raw <= b.Raw;
        public static bool operator >=(Fixed a, Fixed b) => a.Raw >= b.Raw;

        public int CompareTo(Fixed other) => Raw.CompareTo(other.Raw);
        public bool Equals(Fixed other) => this == other;
        public override bool Equals(object other) => other is Fixed same && this == same;
        public override int GetHashCode() => Raw.GetHashCode();
        public override string ToString() => ToDouble().ToString("R", CultureInfo.InvariantCulture);
    }

    /// <summary>Functions of doubles that are the same on every machine, as those of <c>Math</c> are not.</summary>
    public static partial class Float
    {
    }

    /// <summary>A point or a vector, as a world takes and gives it on either number path.</summary>
    public partial struct Vec3 : IEquatable<Vec3>
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public static Vec3 operator -(Vec3 v) => new Vec3(-v.X, -v.Y, -v.Z);
        public static bool operator ==(Vec3 a, Vec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        public readonly bool Equals(Vec3 other) => this == other;
        public override readonly bool Equals(object other) => other is Vec3 same && this == same;
        public override readonly int GetHashCode() => (X, Y, Z).GetHashCode();
        public override readonly string ToString() => FormattableString.Invariant($"[{X}, {Y}, {Z}]");
    }

    /// <summary>A rotation. A world takes all zeros for no turn.</summary>
    public partial struct Quat : IEquatable<Quat>
    {
        public double X, Y, Z, W;

        public Quat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);

        public static Quat Identity => new Quat(0, 0, 0, 1);

        public static bool operator ==(Quat a, Quat b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z && a.W == b.W;
        public static bool operator !=(Quat a, Quat b) => !(a == b);

        public readonly bool Equals(Quat other) => this == other;
        public override readonly bool Equals(object other) => other is Quat same && this == same;
        public override readonly int GetHashCode() => (X, Y, Z, W).GetHashCode();
        public override readonly string ToString() => FormattableString.Invariant($"[{X}, {Y}, {Z}, {W}]");
    }

    public partial struct FixedVec3 : IEquatable<FixedVec3>
    {
        public Fixed X, Y, Z;

        public FixedVec3(Fixed x, Fixed y, Fixed z) => (X, Y, Z) = (x, y, z);

        public static implicit operator Vec3(FixedVec3 v) => new Vec3((double)v.X, (double)v.Y, (double)v.Z);
        public static explicit operator FixedVec3(Vec3 v) => new FixedVec3((Fixed)v.X, (Fixed)v.Y, (Fixed)v.Z);
        public static FixedVec3 operator -(FixedVec3 v) => new FixedVec3(-v.X, -v.Y, -v.Z);
        public static bool operator ==(FixedVec3 a, FixedVec3 b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z;
        public static bool operator !=(FixedVec3 a, FixedVec3 b) => !(a == b);

        public readonly bool Equals(FixedVec3 other) => this == other;
        public override readonly bool Equals(object other) => other is FixedVec3 same && this == same;
        public override readonly int GetHashCode() => (X, Y, Z).GetHashCode();
        public override readonly string ToString() => FormattableString.Invariant($"[{X}, {Y}, {Z}]");
    }

    public partial struct FixedQuat : IEquatable<FixedQuat>
    {
        public Fixed X, Y, Z, W;

        public FixedQuat(Fixed x, Fixed y, Fixed z, Fixed w) => (X, Y, Z, W) = (x, y, z, w);

        public static FixedQuat Identity => new FixedQuat(0, 0, 0, 1);

        public static implicit operator Quat(FixedQuat q) => new Quat((double)q.X, (double)q.Y, (double)q.Z, (double)q.W);
        public static explicit operator FixedQuat(Quat q) => new FixedQuat((Fixed)q.X, (Fixed)q.Y, (Fixed)q.Z, (Fixed)q.W);
        public static bool operator ==(FixedQuat a, FixedQuat b) => a.X == b.X && a.Y == b.Y && a.Z == b.Z && a.W == b.W;
        public static bool operator !=(FixedQuat a, FixedQuat b) => !(a == b);

        public readonly bool Equals(FixedQuat other) => this == other;
        public override readonly bool Equals(object other) => other is FixedQuat same && this == same;
        public override readonly int GetHashCode() => (X, Y, Z, W).GetHashCode();
        public override readonly string ToString() => FormattableString.Invariant($"[{X}, {Y}, {Z}, {W}]");
    }
}
