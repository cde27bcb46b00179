using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Samestep
{
    /// <summary>A stack in native memory for the arguments of calls, one for each thread. It makes no garbage.</summary>
    sealed unsafe class Arena
    {
        const int Size = 1 << 16;

        [ThreadStatic] static Arena ofThread;

        readonly IntPtr start = Marshal.AllocHGlobal(Size);
        long top;
        /// <summary>What did not fit, with the top that it was reserved at.</summary>
        readonly Stack<(long Top, IntPtr Block)> overflow = new Stack<(long, IntPtr)>();
        readonly Stack<(long Top, IntPtr User)> callbacks = new Stack<(long, IntPtr)>();

        ~Arena()
        {
            Marshal.FreeHGlobal(start);
            foreach (var (_, block) in overflow) Marshal.FreeHGlobal(block);
        }

        internal readonly struct Scope : IDisposable
        {
            readonly long top;

            internal Scope(long top) => this.top = top;

            /// <summary>The memory stays as it is until the next call, so a callback can return a result in it.</summary>
            public void Dispose()
            {
                var arena = ofThread;
                arena.top = top;
                while (arena.callbacks.Count > 0 && arena.callbacks.Peek().Top > top) Callbacks.Hold(arena.callbacks.Pop().User, -1);
            }
        }

        internal static Scope Enter()
        {
            var arena = ofThread ??= new Arena();
            while (arena.overflow.Count > 0 && arena.overflow.Peek().Top > arena.top) Marshal.FreeHGlobal(arena.overflow.Pop().Block);
            return new Scope((arena.top += 8) - 8);
        }

        internal static IntPtr Reserve(long size)
        {
            var arena = ofThread;
            long rounded = (size + 7) & ~7L;
            if (arena.top + rounded <= Size) return arena.start + (int)((arena.top += rounded) - rounded);
            arena.overflow.Push((arena.top, Marshal.AllocHGlobal(checked((IntPtr)size))));
            return arena.overflow.Peek().Block;
        }

        internal static IntPtr Copy<T>(in T value) where T : unmanaged
        {
            var place = Reserve(sizeof(T));
            *(T*)place = value;
            return place;
        }

        /// <summary>Lets go of a callback at the end of the call. The engine may have taken a hold of its own by then.</summary>
        internal static void ReleaseLater(IntPtr user) => ofThread.callbacks.Push((ofThread.top, user));
    }
}
