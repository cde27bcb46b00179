using System;

namespace Samestep
{
    /// <summary>SplitMix64, with the same numbers as <c>Random</c> in C++. Keep it in the game's registered state.</summary>
    public struct SeededRandom
    {
        public ulong State;

        public SeededRandom(ulong seed) => State = seed;

        /// <summary>64 bits.</summary>
        public ulong Next()
        {
            unchecked
            {
                ulong bits = State += 0x9e3779b97f4a7c15;
                bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
                bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
                return bits ^ bits >> 31;
            }
        }

        /// <summary>A whole number from 0 to <c>count</c> - 1.</summary>
        public ulong Below(ulong count)
        {
            if (count == 0) throw new ArgumentOutOfRangeException(nameof(count));
            if (count == 1) return 0;
            int unused = 0;
            while ((count - 1) << unused >> 63 == 0) unused++;
            ulong value = Next() >> unused;
            while (value >= count) value = Next() >> unused;
            return value;
        }

        /// <summary>A whole number, with both ends included.</summary>
        public int Between(int low, int high) => (int)(low + (long)Below(checked((ulong)((long)high - low + 1))));

        /// <summary>From 0 up to 1.</summary>
        public Fixed UniformFixed() => Fixed.FromRaw((long)(Next() >> 32));
        public Fixed UniformFixed(Fixed low, Fixed high) => Fixed.Min(low + (high - low) * UniformFixed(), high);

        /// <summary>From 0 up to 1.</summary>
        public double UniformFloat() => (Next() >> 11) / (double)(1L << 53);
        public double UniformFloat(double low, double high) =>
            Float.Min(low + Native.samestep_float_mul(high - low, UniformFloat()), high);
    }
}
