# Plays each clip of each file that job.json names, and writes what Godot made of it to seen.json.
extends SceneTree

const PROBES = 3
const UNCOMPRESSED = 64  # an import flag: points keep their full precision


func _initialize():
	var seen = {}
	for job in JSON.parse_string(FileAccess.get_file_as_string("res://job.json")):
		var scene = open(job)
		root.add_child(scene)
		await process_frame
		seen[job.path] = await watch(scene, job.fps)
		scene.free()
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen, "", false, true))
	quit()


func open(job) -> Node:
	if job.path.begins_with("res://"):
		return load(job.path).instantiate()
	var document = FBXDocument.new() if job.path.ends_with(".fbx") else GLTFDocument.new()
	var state = FBXState.new() if job.path.ends_with(".fbx") else GLTFState.new()
	state.bake_fps = job.fps
	document.append_from_file(job.path, state, UNCOMPRESSED)
	return document.generate_scene(state, job.fps)


func watch(scene: Node, fps: float) -> Dictionary:
	var probes = {}
	var seen = {"nodes": {}, "materials": {}, "clips": {}, "loops": {}}
	for node in scene.find_children("*", "Node3D", true, false):
		seen.nodes[str(scene.get_path_to(node))] = {"class": node.get_class(), "scale": flat(node.global_basis.get_scale())}
		if node is MeshInstance3D:
			probes[node] = mesh_probes(node)
			seen.materials[node.name] = textures(node.mesh.surface_get_material(0))
		elif node is CollisionShape3D and node.shape is ConvexPolygonShape3D:
			probes[node] = [{"point": node.shape.points[0], "pulls": []}]
	seen.standing = places(probes)
	for player in scene.find_children("*", "AnimationPlayer", true, false):
		player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
		for clip in player.get_animation_list():
			seen.loops[clip] = player.get_animation(clip).loop_mode != Animation.LOOP_NONE
			seen.clips[clip] = []
			player.play(clip)
			for frame in roundi(player.get_animation(clip).length * fps) + 1:
				player.seek(frame / fps, true)
				await process_frame  # a skeleton moves what hangs from it at the end of a frame
				seen.clips[clip].append(places(probes))
	return seen


func textures(material) -> Array:
	var slots = ["albedo_texture", "normal_texture", "roughness_texture", "metallic_texture", "ao_texture", "emission_texture"]
	return slots.filter(func(slot): return material and material.get(slot))


# Some points of a mesh, evenly spread. Of a skin, that many for each run of points that one bone leads.
func mesh_probes(node: MeshInstance3D) -> Array:
	var arrays = node.mesh.surface_get_arrays(0)
	var points = arrays[Mesh.ARRAY_VERTEX]
	var bones = arrays[Mesh.ARRAY_BONES]
	var weights = arrays[Mesh.ARRAY_WEIGHTS]
	var count = bones.size() / points.size() if node.skin else 0
	var runs = [[0]]
	for index in range(1, points.size()):
		if count and bones[index * count] != bones[(index - 1) * count]:
			runs.append([])
		runs[-1].append(index)
	var found = []
	for run in runs.filter(func(run): return run.size() >= 8):
		for number in PROBES:
			var index = run[(2 * number + 1) * run.size() / (2 * PROBES)]
			var slots = range(index * count, (index + 1) * count).filter(func(slot): return weights[slot] > 0)
			found.append({"point": points[index], "pulls": slots.map(func(slot): return [bones[slot], weights[slot]])})
	return found


func places(probes: Dictionary) -> Dictionary:
	var found = {}
	for node in probes:
		var name = node.name
		found[name] = probes[node].map(func(probe): return flat(place(node, probe)))
	return found


func place(node: Node3D, probe: Dictionary) -> Vector3:
	if probe.pulls.is_empty():
		return node.global_transform * probe.point
	var skeleton = node.get_node(node.skeleton)
	var sum = Vector3()
	var total = 0.0
	for pull in probe.pulls:
		var name = node.skin.get_bind_name(pull[0])
		var bone = skeleton.find_bone(name) if name else node.skin.get_bind_bone(pull[0])
		sum += skeleton.get_bone_global_pose(bone) * node.skin.get_bind_pose(pull[0]) * probe.point * pull[1]
		total += pull[1]
	return node.global_transform * (sum / total)


func flat(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
