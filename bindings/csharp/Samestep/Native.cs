using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Samestep
{
    /// <summary>The C interface. The generator adds its functions and structs.</summary>
    static unsafe partial class Native
    {
        const string Library = "samestep_c";
        const int Failed = 9;

        /// <summary>What a callback has thrown. It must not unwind through the engine, so it waits for the end of the call.</summary>
        [ThreadStatic] static ExceptionDispatchInfo thrown;

        internal readonly struct List
        {
            internal readonly void* Data;
            readonly UIntPtr size;

            internal List(void* data, int count)
            {
                Data = data;
                size = (UIntPtr)count;
            }

            internal int Count => checked((int)size);
        }

        internal struct Callback
        {
            internal IntPtr Call, User, Hold;
        }

        internal static void Check(int status)
        {
            var own = thrown;
            thrown = null;
            own?.Throw();
            if (status != 0) throw new SamestepException(status, LoadText(ss_last_error()));
        }

        static int Postpone(Exception error)
        {
            thrown ??= ExceptionDispatchInfo.Capture(error);
            return Failed;
        }

        static T[] NewArray<T>(int count) => count == 0 ? Array.Empty<T>() : new T[count];

        internal static int StoreBool(bool from) => from ? 1 : 0;
        internal static bool LoadBool(int from) => from != 0;
        internal static UIntPtr StoreSize(int from) => (UIntPtr)checked((uint)from);
        internal static int LoadSize(UIntPtr from) => checked((int)from);

        internal static IntPtr StoreText(string from)
        {
            from ??= "";
            if (from.IndexOf('\0') >= 0) throw new ArgumentException("Text must not have a NUL in it.");
            int room = Encoding.UTF8.GetMaxByteCount(from.Length);
            var to = (byte*)Arena.Reserve(room + 1L);
            to[Encoding.UTF8.GetBytes(from.AsSpan(), new Span<byte>(to, room))] = 0;
            return (IntPtr)to;
        }

        internal static string LoadText(IntPtr from) => *(byte*)from == 0 ? "" : Marshal.PtrToStringUTF8(from);

        internal static List StoreBytes(ReadOnlySpan<byte> from)
        {
            var to = (void*)Arena.Reserve(from.Length);
            from.CopyTo(new Span<byte>(to, from.Length));
            return new List(to, from.Length);
        }

        internal static ReadOnlySpan<byte> ViewBytes(in List from) => new ReadOnlySpan<byte>(from.Data, from.Count);
        internal static byte[] LoadBytes(in List from) => ViewBytes(from).ToArray();
        internal static List StoreBytesList(Inputs from) => from.Store();
        internal static List StoreBytesList(byte[][] from) => StoreBytesList(new ReadOnlySpan<byte[]>(from));

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        static extern IntPtr ss_last_error();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern long samestep_fixed_from_double(double value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int ss_world_from_scene(byte* data, UIntPtr size, int math, out IntPtr world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int ss_replay_open(byte* data, UIntPtr size, out IntPtr world);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int ss_world_command(IntPtr world, IntPtr json);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern int ss_world_write_matrices(IntPtr world, BodyId* bodies, float* scales, UIntPtr count, Vec3* origin, float* matrices);
    }
}
