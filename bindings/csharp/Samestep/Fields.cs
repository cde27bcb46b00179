using System;
using System.Buffers.Binary;
using System.Text;

namespace Samestep
{
    /// <summary>Lists a type's fields by hand, in place of reflection. Under IL2CPP that keeps a tick free of garbage.</summary>
    public interface IFields
    {
        void ListFields(Fields fields);
    }

    /// <summary>
    /// Describes, saves or loads the game's state, with the bytes and the hash that the same fields have in C++ and
    /// TypeScript. docs/replay-format.md has the encoding.
    /// </summary>
    public sealed class Fields
    {
        internal enum Mode { Describe, Save, Load }
        internal enum Layout { Unsigned = 1, Signed, Fixed, Double, Single, Text, List = 8, Record = 10, Optional }

        const int DeepestNesting = 32;

        byte[] bytes = new byte[64];
        int at, depth;

        internal Fields()
        {
        }

        internal Mode Doing { get; private set; }

        /// <summary>Lists one field.</summary>
        public void Add<T>(string name, ref T value)
        {
            if (Doing == Mode.Describe) WriteText(name);
            Walker<T>.Walk(this, ref value);
        }

        internal ReadOnlySpan<byte> Run<T>(Mode mode, ref T value, ReadOnlySpan<byte> saved = default)
        {
            (Doing, at) = (mode, 0);
            saved.CopyTo(Next(saved.Length));
            at = 0;
            Walker<T>.Walk(this, ref value);
            return bytes.AsSpan(0, at);
        }

        /// <summary>Returns whether it has only described the type.</summary>
        internal bool Describes(Layout layout)
        {
            if (Doing == Mode.Describe) Varint((ulong)layout);
            return Doing == Mode.Describe;
        }

        internal void DescribeItem<T>()
        {
            if (++depth > DeepestNesting) throw new NotSupportedException($"{typeof(T)} contains itself.");
            T item = default;
            Walker<T>.Walk(this, ref item);
            depth--;
        }

        internal void EndRecord()
        {
            if (Doing == Mode.Describe) WriteText("");
        }

        internal ulong Unsigned(ulong value) => Describes(Layout.Unsigned) ? value : Varint(value);

        internal long Signed(long value)
        {
            if (Describes(Layout.Signed)) return value;
            ulong coded = Varint((ulong)(value << 1 ^ value >> 63));
            return (long)(coded >> 1) ^ -(long)(coded & 1);
        }

        internal long Bits(Layout layout, long value)
        {
            if (Describes(layout)) return value;
            var place = Next(8);
            if (Doing == Mode.Save) BinaryPrimitives.WriteInt64LittleEndian(place, value);
            if (layout == Layout.Single) at -= 4;
            return BinaryPrimitives.ReadInt64LittleEndian(place);
        }

        internal void Text(ref string value)
        {
            if (Describes(Layout.Text)) return;
            if (Doing == Mode.Save)
            {
                WriteText(value ?? "");
                return;
            }
            var stored = Next((int)Varint(0));
            // An unchanged text is kept, so that a rollback makes no garbage.
            int size = Encoding.UTF8.GetByteCount(value ?? "");
            Span<byte> encoded = size <= 256 ? stackalloc byte[size] : new byte[size];
            Encoding.UTF8.GetBytes(value.AsSpan(), encoded);
            if (value == null || !stored.SequenceEqual(encoded)) value = Encoding.UTF8.GetString(stored);
        }

        /// <summary>Writes <c>value</c>, or reads what was written in its place.</summary>
        internal ulong Varint(ulong value)
        {
            if (Doing != Mode.Load)
            {
                ulong rest = value;
                for (; rest > 127; rest >>= 7) Next(1)[0] = (byte)(rest | 128);
                Next(1)[0] = (byte)rest;
                return value;
            }
            value = 0;
            for (int shift = 0; ; shift += 7)
            {
                value |= (ulong)(bytes[at] & 127) << shift;
                if (bytes[at++] < 128) return value;
            }
        }

        void WriteText(string text) => Encoding.UTF8.GetBytes(text.AsSpan(), Next((int)Varint((ulong)Encoding.UTF8.GetByteCount(text))));

        Span<byte> Next(int count)
        {
            if (at + count > bytes.Length) Array.Resize(ref bytes, 2 * (at + count));
            return bytes.AsSpan((at += count) - count, count);
        }
    }
}
