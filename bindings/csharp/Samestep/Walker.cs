using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.InteropServices;
using static Samestep.Fields;

namespace Samestep
{
    delegate void Walk<T>(Fields fields, ref T value);

    /// <summary>How the values of one type are described, saved and loaded. It is worked out once.</summary>
    static class Walker<T>
    {
        static Walk<T> walk;

        internal static Walk<T> Walk => walk ??= Walkers.For<T>();
    }

    static class Walkers
    {
        static readonly Delegate[] scalars =
        {
            new Walk<bool>((Fields f, ref bool v) => v = f.Unsigned(v ? 1u : 0) != 0),
            new Walk<char>((Fields f, ref char v) => v = checked((char)f.Unsigned(v))),
            new Walk<byte>((Fields f, ref byte v) => v = checked((byte)f.Unsigned(v))),
            new Walk<ushort>((Fields f, ref ushort v) => v = checked((ushort)f.Unsigned(v))),
            new Walk<uint>((Fields f, ref uint v) => v = checked((uint)f.Unsigned(v))),
            new Walk<ulong>((Fields f, ref ulong v) => v = f.Unsigned(v)),
            new Walk<sbyte>((Fields f, ref sbyte v) => v = checked((sbyte)f.Signed(v))),
            new Walk<short>((Fields f, ref short v) => v = checked((short)f.Signed(v))),
            new Walk<int>((Fields f, ref int v) => v = checked((int)f.Signed(v))),
            new Walk<long>((Fields f, ref long v) => v = f.Signed(v)),
            new Walk<Fixed>((Fields f, ref Fixed v) => v = Fixed.FromRaw(f.Bits(Layout.Fixed, v.Raw))),
            new Walk<double>((Fields f, ref double v) => v = BitConverter.Int64BitsToDouble(f.Bits(Layout.Double, BitConverter.DoubleToInt64Bits(v)))),
            new Walk<float>((Fields f, ref float v) => v = BitConverter.Int32BitsToSingle((int)f.Bits(Layout.Single, BitConverter.SingleToInt32Bits(v)))),
            new Walk<string>((Fields f, ref string v) => f.Text(ref v)),
        };

        internal static Walk<T> For<T>()
        {
            var type = typeof(T);
            if (scalars.OfType<Walk<T>>().FirstOrDefault() is Walk<T> scalar) return scalar;
            if (type.IsEnum) return Using<T>(nameof(OfEnum), type);
            if (typeof(IHandle).IsAssignableFrom(type)) return Using<T>(nameof(OfHandle), type);
            if (typeof(IFields).IsAssignableFrom(type)) return Using<T>(nameof(OfListed), type);
            if (type.IsSZArray) return Using<T>(nameof(OfArray), type.GetElementType());
            if (Nullable.GetUnderlyingType(type) is Type inner) return Using<T>(nameof(OfNullable), inner);
            if (type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>)) return Using<T>(nameof(OfList), type.GenericTypeArguments[0]);
            if (type.IsAbstract || type.IsArray || type.IsPointer || type.IsSubclassOf(typeof(NativeObject)) ||
                type.IsSubclassOf(typeof(Delegate)) || type.Namespace?.Split('.')[0] == "System")
                throw new NotSupportedException($"{type} cannot be part of a game's state. Mark its field [NonSerialized], or implement IFields.");
            return ByReflection<T>();
        }

        static Walk<T> Using<T>(string method, Type argument) => (Walk<T>)MethodFor(method, argument).CreateDelegate(typeof(Walk<T>));

        static MethodInfo MethodFor(string name, Type argument) =>
            typeof(Walkers).GetMethod(name, BindingFlags.Static | BindingFlags.NonPublic).MakeGenericMethod(argument);

        static unsafe void OfEnum<T>(Fields fields, ref T value) where T : unmanaged
        {
            T own = value;
            if (sizeof(T) == 1) *(byte*)&own = (byte)fields.Signed(*(byte*)&own);
            else if (sizeof(T) == 2) *(short*)&own = (short)fields.Signed(*(short*)&own);
            else if (sizeof(T) == 4) *(int*)&own = (int)fields.Signed(*(int*)&own);
            else *(long*)&own = fields.Signed(*(long*)&own);
            value = own;
        }

        static void OfHandle<T>(Fields fields, ref T value) where T : struct
        {
            ref ulong bits = ref MemoryMarshal.Cast<T, ulong>(MemoryMarshal.CreateSpan(ref value, 1))[0];
            uint index = (uint)bits, generation = (uint)(bits >> 32);
            fields.Describes(Layout.Record);
            fields.Add("index", ref index);
            fields.Add("generation", ref generation);
            fields.EndRecord();
            bits = (ulong)generation << 32 | index;
        }

        /// <summary>An object is loaded in place, so references to it hold. A null one counts as a new one.</summary>
        static void BeginRecord<T>(Fields fields, ref T value)
        {
            if (!typeof(T).IsValueType) Instantiate(ref value);
            fields.Describes(Layout.Record);
        }

        static void Instantiate<T>(ref T value)
        {
            value ??= (T)Activator.CreateInstance(typeof(T), nonPublic: true);
            if (value.GetType() != typeof(T)) throw new NotSupportedException($"A field of type {typeof(T)} holds a {value.GetType()}.");
        }

        static void OfListed<T>(Fields fields, ref T value) where T : IFields
        {
            BeginRecord(fields, ref value);
            value.ListFields(fields);
            fields.EndRecord();
        }

        static bool DescribesContainer<T>(Fields fields, Layout layout)
        {
            if (fields.Describes(layout)) fields.DescribeItem<T>();
            return fields.Doing == Mode.Describe;
        }

        static void OfArray<T>(Fields fields, ref T[] items)
        {
            if (DescribesContainer<T>(fields, Layout.List)) return;
            Array.Resize(ref items, (int)fields.Varint((ulong)(items?.Length ?? 0)));
            for (int i = 0; i < items.Length; i++) Walker<T>.Walk(fields, ref items[i]);
        }

        static void OfList<T>(Fields fields, ref List<T> items)
        {
            if (DescribesContainer<T>(fields, Layout.List)) return;
            items ??= new List<T>();
            int count = (int)fields.Varint((ulong)items.Count);
            if (count < items.Count) items.RemoveRange(count, items.Count - count);
            for (int i = 0; i < count; i++)
            {
                T item = i < items.Count ? items[i] : default;
                Walker<T>.Walk(fields, ref item);
                if (i == items.Count) items.Add(item);
                else if (fields.Doing == Mode.Load) items[i] = item;
            }
        }

        static void OfNullable<T>(Fields fields, ref T? value) where T : struct
        {
            if (DescribesContainer<T>(fields, Layout.Optional)) return;
            T item = value.GetValueOrDefault();
            bool isThere = fields.Varint(value.HasValue ? 1u : 0) != 0;
            if (isThere) Walker<T>.Walk(fields, ref item);
            value = isThere ? item : (T?)null;
        }

        static IEnumerable<FieldInfo> FieldsOf(Type type)
        {
            const BindingFlags own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            return type == null ? Enumerable.Empty<FieldInfo>()
                : FieldsOf(type.BaseType).Concat(type.GetFields(own).Where(field => !field.IsNotSerialized).OrderBy(field => field.MetadataToken));
        }

        /// <summary>"Score", "_score" and the field behind a property "Score" are all "score", as in the other languages.</summary>
        static string NameOf(FieldInfo field)
        {
            string name = field.Name.Split('>')[0].TrimStart('<', '_');
            return char.ToLowerInvariant(name[0]) + name.Substring(1);
        }

        static Walk<T> ByReflection<T>()
        {
            var fields = Expression.Parameter(typeof(Fields));
            var value = Expression.Parameter(typeof(T).MakeByRefType());
            var steps = new List<Expression> { Expression.Call(MethodFor(nameof(BeginRecord), typeof(T)), fields, value) };
            foreach (var field in FieldsOf(typeof(T)))
            {
                if (field.IsInitOnly && (field.FieldType.IsValueType || field.FieldType == typeof(string)))
                    throw new NotSupportedException($"{typeof(T)}.{NameOf(field)} is read-only, so it cannot be rolled back.");
                steps.Add(Expression.Call(fields, nameof(Fields.Add), new[] { field.FieldType }, Expression.Constant(NameOf(field)), Expression.Field(value, field)));
            }
            steps.Add(Expression.Call(fields, typeof(Fields).GetMethod(nameof(Fields.EndRecord), BindingFlags.Instance | BindingFlags.NonPublic)));
            return Expression.Lambda<Walk<T>>(Expression.Block(steps), fields, value).Compile();
        }
    }
}
