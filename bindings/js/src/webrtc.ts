import type { Transport } from "./match.js";

/** More is dropped, as a router would, so that neither a slow line nor a hidden page piles up memory. */
const [mostUnsent, mostUnread] = [1 << 18, 4096];

/** Carries a match over unreliable, unordered data channels. The game does the signalling. */
export class WebRtcTransport implements Transport {
  private readonly channels = new Map<number, RTCDataChannel>();
  private readonly inbox: { address: number; bytes: ArrayBuffer }[] = [];

  /** Call it on both sides before the offer is made. `id` has to be equal on both, and free. */
  add(address: number, connection: RTCPeerConnection, id = 0): void {
    this.remove(address);
    const channel = connection.createDataChannel("samestep", { negotiated: true, id, ordered: false, maxRetransmits: 0 });
    channel.binaryType = "arraybuffer";
    channel.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      if (typeof data !== "string" && this.inbox.length < mostUnread) this.inbox.push({ address, bytes: data });
    };
    this.channels.set(address, channel);
  }

  remove(address: number): void {
    this.channels.get(address)?.close();
    this.channels.delete(address);
  }

  send(address: number, packet: Uint8Array): void {
    const channel = this.channels.get(address);
    if (channel?.readyState === "open" && channel.bufferedAmount < mostUnsent) channel.send(packet as Uint8Array<ArrayBuffer>);
  }

  receive(): { address: number; bytes: ArrayBuffer } | undefined { return this.inbox.shift(); }
}
