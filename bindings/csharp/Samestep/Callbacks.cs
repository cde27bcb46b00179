using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Samestep
{
    /// <summary>IL2CPP and Mono's AOT compiler look for an attribute of this name on what native code calls.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>The game's delegates, by the number that the engine knows each by, for as long as it holds them.</summary>
    static class Callbacks
    {
        static readonly List<(Delegate Action, int Holds)> slots = new List<(Delegate, int)>();
        static readonly Stack<int> free = new Stack<int>();
        static readonly List<Delegate> entries = new List<Delegate>();
        static readonly IntPtr holdEntry = PointerTo<HoldEntry>(Hold);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void HoldEntry(IntPtr user, int change);

        internal static IntPtr PointerTo<T>(T entry) where T : Delegate
        {
            lock (entries) entries.Add(entry);
            return Marshal.GetFunctionPointerForDelegate(entry);
        }

        internal static Native.Callback Store(Delegate action, IntPtr entry)
        {
            if (action == null) return default;
            lock (slots)
            {
                int slot = free.Count > 0 ? free.Pop() : slots.Count;
                if (slot == slots.Count) slots.Add(default);
                slots[slot] = (action, 1);
                Arena.ReleaseLater((IntPtr)slot);
                return new Native.Callback { Call = entry, User = (IntPtr)slot, Hold = holdEntry };
            }
        }

        internal static Delegate At(IntPtr user)
        {
            lock (slots) return slots[(int)user].Action;
        }

        [MonoPInvokeCallback(typeof(HoldEntry))]
        internal static void Hold(IntPtr user, int change)
        {
            lock (slots)
            {
                var (action, holds) = slots[(int)user];
                slots[(int)user] = holds + change > 0 ? (action, holds + change) : default;
                if (holds + change == 0) free.Push((int)user);
            }
        }
    }
}
