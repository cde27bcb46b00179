// Geometries and colours.
import * as THREE from "three";
import type { Shape } from "./format";

const planeSize = 400;

const colorsOf = (...hexes: number[]): THREE.Color[] => hexes.map((hex) => new THREE.Color(hex));
/** Things take these in turn, so that neighbours differ. */
export const palettes = {
  dynamic: colorsOf(0xf2b134, 0xef8354, 0x5fb0e8, 0x8ac926, 0xe36397, 0xb79ced),
  static: colorsOf(0xcdd4e0, 0xc2ccdc, 0xd8d4cc),
  kinematic: colorsOf(0x4fc3a1),
  character: colorsOf(0x4fc3a1),
  wheel: colorsOf(0x23272e),
};
export const colors = {
  floor: new THREE.Color(0x4b5565),
  terrain: new THREE.Color(0x6c788b),
  edge: new THREE.Color(0x1c212b),
  asleep: new THREE.Color(0x44546f),
  trigger: new THREE.Color(0xc678dd),
  zone: new THREE.Color(0x3fa7d6),
  selected: new THREE.Color(0xffffff),
  differing: new THREE.Color(0xff2d45),
  ghost: new THREE.Color(0x00f0ff),
  estimate: new THREE.Color(0x777b82),
};

/** How one run is to be drawn. Things are its own numbers. */
export interface Style {
  selected: number[];
  differing: Set<number>;
  hidden: Set<number>;
  /** The state is unknown, so what moves is grey. */
  estimate: boolean;
  triggers: boolean;
  sleep: boolean;
}

/** The selection is drawn once more with this, so that it shows through what is in front of it. */
export const xRay = new THREE.MeshBasicMaterial({ color: colors.selected, transparent: true, opacity: 0.25, depthTest: false, depthWrite: false, side: THREE.DoubleSide, forceSinglePass: true });

/** The second of two runs. */
export const outline = (): THREE.MeshBasicMaterial => new THREE.MeshBasicMaterial({ wireframe: true, transparent: true, opacity: 0.35 });

/** Shapes that differ only in scale share a geometry. */
export function modelOf(shape: Shape, number: number): { key: string; scale: THREE.Vector3Tuple; make: () => THREE.BufferGeometry } {
  const [x, y] = shape.extent;
  const key = shape.kind;
  switch (shape.kind) {
    case "box":
      return { key, scale: shape.extent, make: () => new THREE.BoxGeometry(2, 2, 2) };
    case "sphere":
      return { key, scale: shape.extent, make: () => new THREE.SphereGeometry(1, 20, 12) };
    case "cylinder":
      return { key, scale: shape.extent, make: () => new THREE.CylinderGeometry(1, 1, 2, 28) };
    case "capsule":
      return { key: `capsule ${(y / x).toFixed(2)}`, scale: [x, x, x], make: () => new THREE.CapsuleGeometry(1, (2 * y) / x, 5, 16) };
    case "plane":
      return { key, scale: [1, 1, 1], make: () => new THREE.PlaneGeometry(planeSize, planeSize).rotateX(-Math.PI / 2) };
  }
  const make = (): THREE.BufferGeometry => {
    const shared = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(shape.vertices ?? [], 3));
    const flat = shared.setIndex(shape.triangles ?? []).toNonIndexed();
    flat.computeVertexNormals();
    return flat;
  };
  return { key: String(number), scale: [1, 1, 1], make };
}
