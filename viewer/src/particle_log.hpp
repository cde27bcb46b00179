// The particles of ropes, cloth and liquids, for drawing.
#pragma once

#include "viewer/src/things.hpp"

namespace samestep::viewer {

template <Number R>
class ParticleLog {
public:
    ParticleLog(const World<R>& world, Things<R>& things) : world_(world), things_(things) { frames_.beginList(); }

    /// Whether a soft body has come or gone since `keep`.
    bool isOutdated() const;
    void keep(Tick tick, BinaryStore& store);
    void write(JsonWriter& json) { json.key("soft").literal(frames_.endList().text()); }

private:
    std::vector<int> living() const;
    const std::string& indicesOf(SoftId soft, int thing, const SoftState<R>& state, BinaryStore& store);

    const World<R>& world_;
    Things<R>& things_;
    JsonWriter frames_;
    std::vector<int> kept_;
    /// Where each thing's are stored, by its number of tears.
    std::map<std::pair<int, std::uint32_t>, std::string> indices_;
};

}  // namespace samestep::viewer
