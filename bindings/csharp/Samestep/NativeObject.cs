using System;

namespace Samestep
{
    /// <summary>A refused call, which has changed nothing.</summary>
    public sealed class SamestepException : Exception
    {
        internal SamestepException(int status, string message) : base(message) =>
            Code = status - 1 <= (int)ErrorCode.Io ? (ErrorCode)(status - 1) : (ErrorCode?)null;

        /// <summary>Null for a lack of memory, or a failure inside the engine.</summary>
        public ErrorCode? Code { get; }
    }

    /// <summary>Something in the engine's memory. Dispose of it, after whatever uses it.</summary>
    public abstract class NativeObject : IDisposable
    {
        private protected NativeObject(IntPtr address) => Address = address;

        private protected IntPtr Address { get; set; }

        /// <summary>Refuses while something uses it, as a match does its world.</summary>
        public void Dispose()
        {
            Native.Check(Free(Address));
            Address = IntPtr.Zero;
        }

        internal static IntPtr AddressOf(NativeObject value)
        {
            if (value == null) return IntPtr.Zero;
            return value.Address != IntPtr.Zero ? value.Address : throw new ObjectDisposedException(value.GetType().Name);
        }

        private protected abstract int Free(IntPtr address);
    }

    /// <summary>Marks the handles, which are equal on all peers.</summary>
    interface IHandle
    {
    }
}
