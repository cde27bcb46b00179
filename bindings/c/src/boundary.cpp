#include "bindings/c/src/engine.hpp"

namespace samestep::c {
namespace {

/// An array, so that reporting a lack of memory needs none.
thread_local std::array<char, 1024> lastError{};

SsStatus setLastError(SsStatus status, std::string_view message) {
    lastError[message.copy(lastError.data(), lastError.size() - 1)] = '\0';
    return status;
}

}  // namespace

SsStatus statusOfException() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        static_assert(static_cast<int>(ErrorCode::Io) + 1 == SS_IO);
        return setLastError(static_cast<SsStatus>(error.code()) + 1, error.what());
    } catch (const std::bad_alloc&) {
        return setLastError(SS_OUT_OF_MEMORY, "there is not enough memory");
    } catch (const std::exception& error) {
        return setLastError(SS_INTERNAL, error.what());
    } catch (...) {
        return setLastError(SS_INTERNAL, "a callback has thrown");
    }
}

void refuseNull() { throw Error(ErrorCode::InvalidArgument, "a pointer is null"); }

Time timeOf(double seconds) {
    if (!(seconds >= 0 && seconds < 1e12)) throw Error(ErrorCode::InvalidArgument, "a time is out of range");
    return std::chrono::round<Time>(std::chrono::duration<double>(seconds));
}

// Without this check, Fixed would silently turn a NaN into zero.
template <Number R>
R Engine<R>::in(double value) {
    if (!isFinite(Float(value))) throw Error(ErrorCode::InvalidArgument, "a number is not finite");
    return R(value);
}

template <Number R>
Vec3<R> Engine<R>::in(const SsVec3& v) {
    return {in(v.x), in(v.y), in(v.z)};
}

template <Number R>
Quat<R> Engine<R>::in(const SsQuat& q) {
    const Quat<R> given{in(q.x), in(q.y), in(q.z), in(q.w)};
    return given == Quat<R>{0, 0, 0, 0} ? Quat<R>{} : given;
}

template <Number R>
Shape<R> Engine<R>::in(const SsShape& shape) {
    switch (shape.type) {
        case SS_SPHERE: return Sphere<R>{in(shape.radius)};
        case SS_BOX: return Box<R>{in(shape.size)};
        case SS_CAPSULE: return Capsule<R>{in(shape.radius), in(shape.height)};
        case SS_CYLINDER: return Cylinder<R>{in(shape.radius), in(shape.height)};
        case SS_PLANE: return Plane{};
        case SS_HULL:
        case SS_MESH: break;
        default: throw Error(ErrorCode::InvalidArgument, "shape.type", "is out of range");
    }
    std::vector<Vec3<R>> vertices;
    for (const SsVec3& vertex : listAt(shape.vertices, shape.vertex_count)) vertices.push_back(in(vertex));
    if (shape.type == SS_HULL) return CookedShape<R>::hull(vertices);
    std::vector<Triangle> triangles;
    for (auto rest = listAt(shape.triangles, std::size_t{3} * shape.triangle_count); rest.size() >= 3;
         rest = rest.subspan(3))
        triangles.push_back({rest[0], rest[1], rest[2]});
    return CookedShape<R>::mesh(vertices, triangles);
}

template struct Engine<Fixed>;
template struct Engine<Float>;

}  // namespace samestep::c

const char* ss_last_error() { return samestep::c::lastError.data(); }
uint32_t ss_simulation_version() { return samestep::simulationVersion; }
