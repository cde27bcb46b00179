#include "tools/src/tick_log.hpp"

#include "tools/src/json.hpp"
#include "tools/src/trace.hpp"

#include <utility>

namespace samestep::tools {

TickLog::TickLog(const LogFlags& flags) : traceEvery_(flags.traceEvery) {
    if (!flags.hashes.empty()) hashes_.emplace(flags.hashes, FileKind::Hashes);
    if (!flags.trace.empty()) trace_.emplace(flags.trace, FileKind::Trace);
}

template <Number R>
void TickLog::record(const World<R>& world, bool last, const Scene<R>* scene) {
    if (hashes_) hashes_->write(std::to_string(world.tick()) + ' ' + hex(world.hash()) + '\n');
    if (!trace_) return;
    const auto answers = scene ? scene->answerQueries(world) : std::vector<QueryAnswer<R>>{};
    if (std::exchange(first_, false) || last || world.tick() % traceEvery_ == 0 || !answers.empty())
        trace_->write(traceLine(world, answers) + '\n');
}

void TickLog::close() {
    if (hashes_) hashes_->close();
    if (trace_) trace_->close();
}

template void TickLog::record(const World<Fixed>&, bool, const Scene<Fixed>*);
template void TickLog::record(const World<Float>&, bool, const Scene<Float>*);

}  // namespace samestep::tools
