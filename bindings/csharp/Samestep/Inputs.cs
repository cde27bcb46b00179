using System;

namespace Samestep
{
    /// <summary>One input for each player. Those that a tick function is given last until it returns.</summary>
    public readonly unsafe ref struct Inputs
    {
        readonly Native.List lent;
        readonly byte[][] own;

        internal Inputs(Native.List lent)
        {
            this.lent = lent;
            own = null;
        }

        public Inputs(params byte[][] inputs)
        {
            lent = default;
            own = inputs;
        }

        public int Count => own?.Length ?? lent.Count;

        /// <summary>Empty for a player who has none.</summary>
        public ReadOnlySpan<byte> this[int player] =>
            (uint)player >= Count ? default : own != null ? own[player] : Native.ViewBytes(((Native.List*)lent.Data)[player]);

        public static implicit operator Inputs(byte[][] inputs) => new Inputs(inputs);

        internal Native.List Store() => own != null ? Native.StoreBytesList(own) : lent;
    }
}
