// A wall of crates in one instanced mesh. Click to throw a ball at it.
import { type Body, init, World } from "samestep";
import * as THREE from "three";

function start(): void {
  const world = World.create();
  world.add({ motion: "static", colliders: [{ shape: { type: "plane" } }] });
  const crates: Body[] = [];
  for (let row = 0; row < 8; row++) {
    for (let column = 0; column < 10 - row; column++) {
      const position = [1.05 * (column + row / 2 - 4.5), row + 0.5, 0] as const;
      crates.push(world.add({ position, mass: 5, colliders: [{ shape: { type: "box", size: [1, 1, 1] } }] }));
    }
  }
  const ball = world.add({ position: [0, 0.6, 12], velocity: [0, 5, -22], mass: 80, colliders: [{ shape: { type: "sphere", radius: 0.6 } }] });

  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight);
  camera.position.set(6, 6, 16);
  camera.lookAt(0, 3, 0);
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0x222a36);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(1, 3, 2);
  scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x404040), new THREE.GridHelper(60, 30));
  const batches = [
    { bodies: crates, geometry: new THREE.BoxGeometry(), color: 0xf2b134 },
    { bodies: [ball], geometry: new THREE.SphereGeometry(0.6), color: 0x5fb0e8 },
  ].map(({ bodies, geometry, color }) => {
    const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshLambertMaterial({ color }), bodies.length);
    mesh.frustumCulled = false;
    scene.add(mesh);
    return { bodies, mesh };
  });

  addEventListener("click", (event) => {
    const aim = new THREE.Vector3((2 * event.clientX) / innerWidth - 1, 1 - (2 * event.clientY) / innerHeight).unproject(camera);
    world.teleport(ball, camera.position.toArray());
    world.setVelocity(ball, aim.sub(camera.position).setLength(35).toArray());
  });

  let last: number | undefined;
  renderer.setAnimationLoop((now) => {
    world.update((now - (last ?? now)) / 1000);
    last = now;
    for (const { bodies, mesh } of batches) {
      world.writeMatrices(bodies, mesh.instanceMatrix.array as Float32Array);
      mesh.instanceMatrix.needsUpdate = true;
    }
    renderer.render(scene, camera);
    const status = document.getElementById("status");
    if (status) status.textContent = `tick ${world.tick}, hash ${world.hash}`;
  });
}

void init().then(start);
