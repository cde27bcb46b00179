#include "bindings/c/src/convert.hpp"

namespace samestep::c {

void* Keep::allocate(std::size_t size) { return blocks_.emplace_back(size / sizeof(std::max_align_t) + 1).data(); }

void keepResult(Keep& keep) {
    thread_local Keep latest;
    if (!keep.empty()) latest = std::move(keep);
}

void checkCallback(SsStatus status) {
    if (status != SS_OK) throw std::runtime_error("a callback has failed");
}

std::shared_ptr<void> hold(void* user, SamestepHold notify) {
    if (notify == nullptr) return nullptr;
    notify(user, 1);
    return {user, [notify](void* own) { notify(own, -1); }};
}

void store(Keep& keep, const char*& to, const std::string& from) {
    to = "";
    if (from.empty()) return;
    char* copy = keep.array<char>(from.size() + 1);
    copy[from.copy(copy, from.size())] = '\0';
    to = copy;
}

}  // namespace samestep::c

SsFixed samestep_fixed_from_double(double value) { return samestep::Fixed(value).raw(); }
