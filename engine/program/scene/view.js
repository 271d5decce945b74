/* The mechanism in 3D, on three.js. z is up. */
/* global THREE, addTo, withUnit, colourOf, geometryOf, floorOf, ViewCamera, Labels, Rail */
/* exported MechanismView */
"use strict";

/** @typedef {{offset: number[], signal: number[], rail?: {travel: (number | null)[], labels: number}}} Carrier */

const SKY = 0xe9eef5;

class MechanismView {
  /** It throws if the browser has no WebGL.
   * @param {HTMLElement} parent @param {{full: boolean, carriers: Carrier[], items: Item[], meshes: PackedMesh[]}} scene @param {number[]} pose at the start */
  constructor(parent, scene, pose) {
    this.parent = parent;
    this.carriers = scene.carriers;
    this.items = scene.items;
    this.pose = pose;
    this.rails = this.carriers.map(({rail}) => rail && new Rail(rail.travel));
    this.renderer = new THREE.WebGLRenderer({antialias: true, preserveDrawingBuffer: true});
    this.renderer.setPixelRatio(window.devicePixelRatio);
    this.renderer.shadowMap.enabled = true;
    this.world = Object.assign(new THREE.Scene(), {background: new THREE.Color(SKY), fog: new THREE.Fog(SKY)});
    this.sun = Object.assign(new THREE.DirectionalLight(0xffffff, 0.45), {castShadow: true});
    this.sun.shadow.mapSize.set(1024, 1024);
    const sky = new THREE.HemisphereLight(0xffffff, 0x707a88, 0.72);
    sky.position.set(0, 0, 1);
    this.groups = this.carriers.map(() => new THREE.Group());
    this.meshes = this.items.map((item) => this.addItem(item, scene.meshes));
    this.world.add(this.sun, this.sun.target, sky, ...this.groups);
    this.camera = new ViewCamera(this.renderer.domElement, () => this.draw());
    this.size = 1;
    /** @type {number[][]} those that the camera was aimed to hold */
    this.poses = [pose];
    this.chases = this.items.some((item) => item.shape === "torus");
    /** @type {any} */
    this.floor = null;
    this.tile = 1;
    this.layer = 0;
    parent.appendChild(this.renderer.domElement);
    this.labels = new Labels(parent, this.items, this.meshes);
    const layers = new Set(this.items.map((item) => item.layer)), tools = addTo(parent, "div", "", "tools");
    if (layers.size > 1) addTo(tools, "button", "Bodies / drivetrain").onclick = () => this.showLayer(1 - this.layer);
    addTo(tools, "button", "Reset view", "reset-view").onclick = () => this.frame(this.poses);
    const warning = scene.full ? "The mechanism is too large to draw whole. " : "";
    addTo(parent, "div", `${warning}Drag to turn, right-drag or shift-drag to pan, scroll to zoom`, "hint");
    this.showLayer(Math.min(...layers));
    new ResizeObserver(() => this.draw()).observe(parent);
  }

  /** @param {Item} item @param {PackedMesh[]} meshes */
  addItem(item, meshes) {
    const object = item.shape === "label" || item.shape === "ground" ? new THREE.Group()
      : new THREE.Mesh(geometryOf(item, meshes), new THREE.MeshPhongMaterial({color: colourOf(item.shade), shininess: 40}));
    // A mirrored mesh, or one from a careless exporter, has its triangles facing inwards.
    if (item.shape === "mesh") object.material.side = THREE.DoubleSide;
    object.position.fromArray(item.centre);
    object.quaternion.fromArray(item.turn);
    object.castShadow = object.isMesh;
    (item.carrier < 0 ? this.world : this.groups[item.carrier]).add(object);
    return object;
  }

  /** The box around what is shown.
   * @param {boolean} onlyMoving */
  bounds(onlyMoving) {
    const box = new THREE.Box3();
    this.world.updateMatrixWorld(true);
    this.meshes.filter((mesh, index) => mesh.isMesh && mesh.visible && !(onlyMoving && this.items[index].carrier < 0)).forEach((mesh) => box.expandByObject(mesh));
    return box;
  }

  /** Aims the camera so that all these poses are in view.
   * @param {number[][]} poses */
  frame(poses) {
    const box = new THREE.Box3(), now = this.pose;
    this.poses = poses;
    for (const pose of this.chases && this.layer === 0 ? [now] : poses) {
      this.place(pose);
      box.union(this.bounds(this.layer === 0));
    }
    this.place(now);
    const extent = box.getSize(new THREE.Vector3()), size = extent.length() || 1;
    this.size = size;
    const around = this.layer === 1 ? -0.5 : this.chases ? Math.PI + 0.75 : extent.y > 2 * extent.x ? -0.3 : -1.15;
    const distance = this.layer === 1 ? 0.85 * size + 1.5 * extent.z : size * (this.chases ? 2 : 1.35);
    this.layFloor(box, size);
    this.camera.aim(box.getCenter(new THREE.Vector3()), around, this.layer === 0 && this.chases ? 0.25 : 0.55, distance);
    this.draw();
  }

  /** @param {any} box @param {number} size */
  layFloor(box, size) {
    if (this.floor) this.floor.parent.remove(this.floor);
    const ground = this.layer === 0 && this.meshes[this.items.findIndex((item) => item.shape === "ground")];
    this.tile = 10 ** Math.round(Math.log10(size / 4));
    this.floor = floorOf(this.tile);
    this.floor.position.z = ground || (this.chases && this.layer === 0) ? 0 : box.min.z - size / 12;
    (ground || this.world).add(this.floor);
    Object.assign(this.sun.shadow.camera, {left: -size, right: size, top: size, bottom: -size, near: size, far: 9 * size}).updateProjectionMatrix();
  }

  /** @param {number} layer */
  showLayer(layer) {
    this.layer = layer;
    this.meshes.forEach((mesh, index) => { mesh.visible = this.items[index].layer === layer; });
    this.frame(this.poses);
  }

  /** @param {number[]} pose the value of each signal */
  place(pose) {
    this.pose = pose;
    this.carriers.forEach(({offset, signal, rail: labelled}, index) => {
      const [x, y, height, yaw, roll, pitch] = signal.map((nth, channel) => offset[channel] + (nth < 0 ? 0 : pose[nth]));
      const rail = this.rails[index], z = rail ? rail.placeOf(height) : height;
      if (rail && labelled) rail.ends.forEach((end, nth) => this.labels.rename(labelled.labels + nth, withUnit(end, "m")));
      this.groups[index].position.set(x, y, z);
      this.groups[index].rotation.set(roll, pitch, yaw, "ZXY");
    });
    this.items.forEach((item, index) => {
      if (item.failed >= 0) this.meshes[index].material.color.set(pose[item.failed] > 0.5 ? "#e01b1b" : colourOf(item.shade));
    });
  }

  /** A vehicle is followed from behind its first body. */
  draw() {
    const {clientWidth: width, clientHeight: height} = this.parent, size = this.size;
    if (this.chases && this.layer === 0) this.camera.follow(this.groups[0].position, this.groups[0].rotation.z);
    const {lens, target, distance} = this.camera.look(width / height, size);
    const near = this.floor.parent.worldToLocal(target.clone()).divideScalar(this.tile).round().multiplyScalar(this.tile);
    this.floor.position.set(near.x, near.y, this.floor.position.z);
    Object.assign(this.world.fog, {near: distance + 2 * size, far: distance + 12 * size});
    this.sun.position.set(size, -2 * size, 4 * size).add(target);
    this.sun.target.position.copy(target);
    if (!this.renderer.getSize(new THREE.Vector2()).equals(new THREE.Vector2(width, height))) this.renderer.setSize(width, height);
    this.renderer.render(this.world, lens);
    this.labels.place(lens, width, height);
  }
}
