// Draws any world with three.js, through its public interface.
import type { Body, ShapeOut, SoftId, VehicleId, World } from "samestep";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const palette = [0xf2b134, 0xe8674a, 0x5fb0e8, 0x62c08a, 0xb48ce0, 0xf0e3c4];
const sky = 0x252d3d;
type Point = readonly [number, number, number];

function geometryOf({ type, radius, height, size, points, vertices, triangles }: ShapeOut): THREE.BufferGeometry {
  if (type === "sphere") return new THREE.SphereGeometry(radius, 24, 16);
  if (type === "box") return new THREE.BoxGeometry(...size);
  if (type === "capsule") return new THREE.CapsuleGeometry(radius, height, 5, 12);
  if (type === "cylinder") return new THREE.CylinderGeometry(radius, radius, height, 24);
  if (type === "plane") return new THREE.PlaneGeometry(600, 600).rotateX(-Math.PI / 2);
  const corners = triangles.flat().flatMap((index) => (type === "hull" ? points : vertices)[index]);
  const geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(corners, 3));
  geometry.computeVertexNormals();
  return geometry;
}

function meshOf(geometry: THREE.BufferGeometry, color: THREE.ColorRepresentation, more: THREE.MeshStandardMaterialParameters = {}): THREE.Mesh {
  return Object.assign(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.7, ...more })), { castShadow: true, receiveShadow: true });
}

export class Stage {
  readonly camera = new THREE.PerspectiveCamera(45, 1, 0.1, 500);
  readonly controls: OrbitControls;
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly sun = new THREE.DirectionalLight(0xfff2dd, 2.4);
  private readonly things = new THREE.Group();
  private models = new Map<THREE.Object3D, Body>();
  private updates: (() => void)[] = [];

  constructor(readonly canvas: HTMLCanvasElement, readonly caption: HTMLElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = this.sun.castShadow = true;
    this.sun.shadow.mapSize.set(2048, 2048);
    this.scene.background = new THREE.Color(sky);
    const grid = new THREE.GridHelper(200, 100, 0x66728a, 0x66728a).translateY(0.01);
    Object.assign(grid.material, { transparent: true, opacity: 0.35 });
    this.scene.add(this.sun, new THREE.HemisphereLight(0xdfeaff, 0x4a4640, 1.4), grid, this.things);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.maxPolarAngle = Math.PI / 2 - 0.02;
  }

  /** A body whose tag is a colour is drawn in it. */
  show(world: World, eye: Point, target: Point): void {
    this.things.traverse((each) => each instanceof THREE.Mesh && [each.geometry, each.material].forEach((part: { dispose(): void }) => part.dispose()));
    this.things.clear();
    [this.models, this.updates] = [new Map<THREE.Object3D, Body>(), []];
    world.bodies.forEach((body, place) => this.addBody(world, body, place));
    for (const vehicle of world.vehicles) this.addWheels(world, vehicle);
    for (const soft of world.softBodies) this.addSoft(world, soft);

    this.camera.position.set(...eye);
    this.controls.target.set(...target);
    const reach = 1.1 * this.camera.position.distanceTo(this.controls.target);
    this.sun.position.set(0.6, 1.6, 1).multiplyScalar(reach);
    this.sun.shadow.normalBias = reach / 400;
    Object.assign(this.sun.shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, far: 5 * reach }).updateProjectionMatrix();
    this.scene.fog = new THREE.Fog(sky, 1.5 * reach, 5 * reach);
  }

  /** Call `update` or `advancePoses` on the world first. */
  draw(world: World): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (this.canvas.width !== Math.floor(width * devicePixelRatio) || this.canvas.height !== Math.floor(height * devicePixelRatio)) {
      this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
      this.camera.aspect = width / height;
      this.camera.updateProjectionMatrix();
    }
    for (const [model, body] of this.models) {
      const { position, rotation } = world.renderPose(body);
      model.position.set(...position);
      model.quaternion.set(...rotation);
    }
    for (const update of this.updates) update();
    this.controls.update();
    this.renderer.render(this.scene, this.camera);
  }

  private addBody(world: World, body: Body, place: number): void {
    const { colliders, motion, tag } = world.definition(body);
    const model = new THREE.Group();
    for (const { shape, position, rotation, trigger, filter } of colliders) {
      // The parts of a ragdoll share a group.
      const color = palette[(filter.group || place) % palette.length];
      const isGround = shape.type === "plane" || shape.type === "mesh";
      const isGlass = trigger || tag === "glass";
      const own = tag.startsWith("#") ? tag : isGround ? 0x49546a : motion === "static" ? 0x9aa6ba : color;
      const mesh = meshOf(geometryOf(shape), own, isGlass ? { transparent: true, opacity: 0.2, depthWrite: false } : {});
      mesh.castShadow = !isGround && !isGlass;
      mesh.position.set(...position);
      mesh.quaternion.set(...rotation);
      model.add(mesh);
    }
    this.things.add(model);
    this.models.set(model, body);
  }

  /** They hang on the chassis's model, so that they share its smoothing. */
  private addWheels(world: World, vehicle: VehicleId): void {
    const { body, wheels } = world.vehicleDefinition(vehicle);
    const meshes = wheels.map(({ radius }) => meshOf(new THREE.CylinderGeometry(radius, radius, 0.3, 12).rotateX(Math.PI / 2), 0x22252c, { flatShading: true }));
    for (const [model, own] of this.models) if (own === body) model.add(...meshes);
    this.updates.push(() => {
      const [origin, back] = [new THREE.Vector3(...world.position(body)), new THREE.Quaternion(...world.rotation(body)).invert()];
      world.vehicleState(vehicle).wheels.forEach(({ pose }, i) => {
        meshes[i].position.set(...pose.position).sub(origin).applyQuaternion(back);
        meshes[i].quaternion.set(...pose.rotation).premultiply(back);
      });
    });
  }

  private addSoft(world: World, soft: SoftId): void {
    const { kind, radius, particles } = world.softState(soft);
    if (kind === "cloth") {
      const { geometry } = this.things.add(meshOf(new THREE.BufferGeometry(), 0xe8674a, { side: THREE.DoubleSide })).children.at(-1) as THREE.Mesh;
      const positions = new THREE.Float32BufferAttribute(3 * particles, 3);
      geometry.setAttribute("position", positions).setIndex(world.softTriangles(soft).flat());
      this.updates.push(() => {
        positions.set(world.softPositions(soft).flat()).needsUpdate = true;
        geometry.computeVertexNormals();
        geometry.computeBoundingSphere();
      });
      return;
    }
    const material = new THREE.MeshStandardMaterial({ color: kind === "liquid" ? 0x3f9be8 : 0xf0e3c4, roughness: 0.25 });
    const beads = Object.assign(new THREE.InstancedMesh(new THREE.IcosahedronGeometry(1.3 * radius, 1), material, particles), { frustumCulled: false });
    this.things.add(beads);
    this.updates.push(() => {
      world.softPositions(soft).forEach((position, i) => beads.instanceMatrix.array.set(position, 16 * i + 12));
      beads.instanceMatrix.needsUpdate = true;
    });
  }
}
