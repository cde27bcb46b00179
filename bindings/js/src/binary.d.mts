/** The WebAssembly, in base64. pack.sh writes it. */
declare const binary: string;
export default binary;
