// The triangles of a glTF mesh, with its morph targets and its skin applied.
#include "scene/src/gltf/asset.hpp"
#include "scene/src/graph/solid.hpp"

namespace samestep::scene {

std::vector<Affine> Asset::jointMatrices(Value index) {
    const Value skin = item(root().member("skins"), index, "skin"), inverses = skin.member("inverseBindMatrices");
    const Children joints = required(skin, "joints").list();
    const std::vector<double> numbers = inverses ? readAccessor(inverses, 16) : std::vector<double>{};
    if (inverses && numbers.size() / 16 < joints.size()) inverses.fail("there are fewer matrices than joints");
    charge(std::size_t{16} * joints.size(), skin);
    std::vector<Affine> matrices;
    for (const Value joint : joints) {
        const auto column = [&](std::size_t i) {
            const std::size_t at = 16 * matrices.size() + 4 * i;
            return Vec3<Float>{numbers[at], numbers[at + 1], numbers[at + 2]};
        };
        const Affine unbind = inverses ? Affine{{column(0), column(1), column(2)}, column(3)} : Affine{};
        matrices.push_back(hierarchy_->inWorld(nodeAt(joint)) * unbind);
    }
    return matrices;
}

void Asset::applySkin(Value index, Value attributes, std::span<Vec3<Float>> vertices) {
    // Each set of attributes gives a vertex four more joints.
    constexpr int mostSets = 16;
    if (!attributes.member("JOINTS_0")) return;
    const std::vector<Affine> matrices = jointMatrices(index);
    std::vector<Vec3<Float>> sums(vertices.size());
    std::vector<Float> totals(vertices.size());
    for (int set = 0; set < mostSets; ++set) {
        const Value accessor = attributes.member("JOINTS_" + std::to_string(set));
        if (!accessor) break;
        const std::vector<double> joints = readAccessor(accessor, 4);
        const std::vector<double> weights = readAccessor(required(attributes, "WEIGHTS_" + std::to_string(set)), 4);
        if (joints.size() != 4 * vertices.size() || weights.size() != joints.size())
            accessor.fail("the joints and weights have another count than the positions");
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (weights[i] <= 0) continue;
            if (!(joints[i] >= 0 && joints[i] < static_cast<double>(matrices.size())))
                accessor.fail("a joint is out of range: the skin has " + std::to_string(matrices.size()));
            const Affine& matrix = matrices[static_cast<std::size_t>(joints[i])];
            sums[i / 4] += (matrix.position + matrix.linear * vertices[i / 4]) * Float(weights[i]);
            totals[i / 4] += weights[i];
        }
    }
    for (std::size_t i = 0; i < vertices.size(); ++i)
        if (totals[i] > 0) vertices[i] = sums[i] / totals[i];
}

void Asset::addPrimitive(std::uint32_t node, Value primitive, Value weights, NodeMesh& mesh) {
    constexpr std::uint32_t list = 4, strip = 5, fan = 6;
    const std::uint32_t mode = memberOr(primitive, "mode", list);
    const Value positions = required(primitive, "attributes").member("POSITION"), indices = primitive.member("indices");
    if (!positions || mode < list || mode > fan)
        return warn(node, "a part of its mesh is not made of triangles, and is left out");
    if (primitive.member("extensions").member("KHR_draco_mesh_compression") &&
        !item(root().member("accessors"), positions, "accessor").member("bufferView"))
        return warn(node, "Draco compression is not supported, so a part of its mesh is left out");
    std::vector<double> numbers = readAccessor(positions, 3);
    const auto factors = weights ? weights.as<std::vector<Float>>() : std::vector<Float>{};
    auto factor = factors.begin();
    for (const Value target : primitive.member("targets").list()) {
        const Float weight = factor == factors.end() ? 0 : clamp(*factor++, -1e6, 1e6);
        if (weight == 0 || !target.member("POSITION")) continue;
        const std::vector<double> moves = readAccessor(target.member("POSITION"), 3);
        if (moves.size() != numbers.size()) target.fail("it has another count than the positions that it moves");
        for (std::size_t i = 0; i < moves.size(); ++i) numbers[i] = (numbers[i] + weight * moves[i]).toDouble();
    }
    const std::size_t first = mesh.vertices.size(), count = numbers.size() / 3;
    for (std::size_t i = 0; i < count; ++i)
        mesh.vertices.push_back({numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]});
    if (const Value skin = sources_[node].member("skin"))
        applySkin(skin, primitive.member("attributes"), std::span(mesh.vertices).subspan(first));
    const std::vector<double> given = indices ? readAccessor(indices, 1) : std::vector<double>{};
    const auto corner = [&](std::size_t i) {
        if (indices && !(given[i] >= 0 && given[i] < static_cast<double>(count)))
            indices.fail("an index is out of range: there are " + std::to_string(count) + " vertices");
        return static_cast<std::uint32_t>(first + (indices ? static_cast<std::size_t>(given[i]) : i));
    };
    for (std::size_t i = 0; i + 2 < (indices ? given.size() : count); i += mode == list ? 3 : 1) {
        const std::size_t flip = mode == strip ? i % 2 : 0;
        mesh.triangles.push_back({corner(mode == fan ? 0 : i), corner(i + 1 + flip), corner(i + 2 - flip)});
    }
}

std::shared_ptr<const NodeMesh> Asset::meshOf(std::uint32_t node, std::uint32_t frame) {
    const Value index = sources_[node].member("mesh");
    return index ? meshAt(node, index, frame) : nullptr;
}

std::shared_ptr<const NodeMesh> Asset::meshAt(std::uint32_t node, Value index, std::uint32_t frame) {
    const Value ownWeights = sources_[node].member("weights"), skin = sources_[node].member("skin");
    if (skin) warn(node, "its skin does not move, so its mesh collides as its joints are posed in the file");
    if (sources_[node].member("extensions").member("EXT_mesh_gpu_instancing"))
        warn(node, "GPU instancing is not supported, so its mesh collides once");
    const Value source = item(root().member("meshes"), index, "mesh");
    const bool isShared = !ownWeights && !skin;
    std::shared_ptr<const NodeMesh>& known = meshes_[index.as<std::uint32_t>()];
    if (known != nullptr && isShared) return known;
    const auto mesh = std::make_shared<NodeMesh>();
    for (const Value primitive : source.member("primitives").list())
        addPrimitive(node, primitive, ownWeights ? ownWeights : source.member("weights"), *mesh);
    if (mesh->vertices.empty()) return nullptr;
    if (isShared) return known = mesh;
    if (!skin) return mesh;

    // Skinning gives positions in the world: glTF ignores the transform of a skinned node.
    const auto local = std::make_shared<NodeMesh>();
    append(*local, *mesh, inverted(hierarchy_->inWorld(frame)));
    return local;
}

}  // namespace samestep::scene
