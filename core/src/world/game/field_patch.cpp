#include "core/src/world/game/field_patch.hpp"

#include "support/assert.hpp"

#include <algorithm>
#include <tuple>

namespace samestep::core {
namespace {

std::string memberPath(const std::string& record, const std::string& name) {
    return record.empty() ? name : record + '.' + name;
}

/// Less is better.
auto rankOf(const FieldPatch& patch, bool renamed) {
    return std::tuple(patch.misfit.has_value(), renamed, !patch.changes.none, patch.changes.removed.size());
}

}  // namespace

FieldPatch::FieldPatch(const FieldLayout& stored, const FieldLayout& registered, const std::string& path)
    : from_(stored), to_(registered) {
    changes.none = sameLayout(stored, registered);
    if (stored.type != registered.type)
        misfit = path;
    else if (registered.type == Fields::Type::Record)
        matchMembers(path);
    else if (registered.isContainer())
        matchItems(path);
}

void FieldPatch::adopt(Source source) {
    if (source.patch != nullptr) {
        const FieldChanges& inner = source.patch->changes;
        changes.added.insert(changes.added.end(), inner.added.begin(), inner.added.end());
        changes.removed.insert(changes.removed.end(), inner.removed.begin(), inner.removed.end());
        if (!misfit) misfit = source.patch->misfit;
    }
    sources.push_back(std::move(source));
}

FieldPatch::Source FieldPatch::findSource(const FieldLayout& member, const std::string& path) const {
    Source best;
    bool bestIsRenamed = false;
    const auto consider = [&](const std::string& name, const FieldLayout& layout, const FieldConversion* convert) {
        const std::optional<std::size_t> index = findMember(from_, name);
        if (!index) return;
        auto patch = std::make_unique<FieldPatch>(from_.members[*index], layout, path);
        const bool renamed = name != member.name;
        if (best.patch != nullptr && rankOf(*patch, renamed) >= rankOf(*best.patch, bestIsRenamed)) return;
        best = {*index, std::move(patch), convert};
        bestIsRenamed = renamed;
    };
    consider(member.name, member, nullptr);
    for (const FieldLayout::Former& former : member.formers)
        consider(former.name, former.layout ? *former.layout : member, former.layout ? &former.convert : nullptr);
    return best;
}

void FieldPatch::matchMembers(const std::string& path) {
    std::vector<bool> used(from_.members.size());
    for (std::size_t i = 0; i < to_.members.size(); ++i) {
        const FieldLayout& member = to_.members[i];
        const std::string own = memberPath(path, member.name);
        // Version 0.1 let two fields have one name, so an unchanged record is matched by place.
        Source source = changes.none ? Source{i, std::make_unique<FieldPatch>(from_.members[i], member, own)}
                                     : findSource(member, own);
        if (source.patch != nullptr)
            used[source.index] = true;
        else
            changes.added.push_back(own);
        adopt(std::move(source));
    }
    for (std::size_t i = 0; i < used.size(); ++i)
        if (!used[i]) changes.removed.push_back(memberPath(path, from_.members[i].name));
}

void FieldPatch::matchItems(const std::string& path) {
    if (from_.members.size() > to_.members.size()) misfit = path;
    const bool isSequence = to_.type == Fields::Type::List || to_.type == Fields::Type::Array;
    for (std::size_t i = 0; i < std::min(from_.members.size(), to_.members.size()); ++i)
        adopt({i, std::make_unique<FieldPatch>(from_.members[i], to_.members[i], isSequence ? path + "[]" : path)});
    if (from_.size == to_.size) return;
    (from_.size < to_.size ? changes.added : changes.removed)
        .push_back(path + '[' + std::to_string(std::min(from_.size, to_.size)) + "...]");
}

void FieldPatch::Source::apply(ByteSpan stored, ByteSpan defaults, Bytes& out) const {
    if (convert == nullptr) return patch->apply(stored, defaults, out);
    Bytes former;
    patch->apply(stored, patch->to_.defaults, former);
    (*convert)(former, out);
}

void FieldPatch::apply(ByteSpan stored, ByteSpan defaults, Bytes& out) const {
    SAMESTEP_ASSERT(!misfit);
    if (changes.none)
        ByteWriter(out).raw(stored);
    else if (to_.isContainer())
        applyToItems(ByteReader(stored), ByteReader(defaults), out);
    else
        applyToMembers(ByteReader(stored), ByteReader(defaults), out);
}

void FieldPatch::applyToMembers(ByteReader stored, ByteReader defaults, Bytes& out) const {
    if (to_.members.empty()) return writeZero(ByteWriter(out), to_);
    std::vector<ByteSpan> values;
    for (const FieldLayout& member : from_.members) values.push_back(readValue(member, stored));
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const ByteSpan fallback = readValue(to_.members[i], defaults);
        if (sources[i].patch != nullptr)
            sources[i].apply(values[sources[i].index], fallback, out);
        else
            ByteWriter(out).raw(fallback);
    }
}

void FieldPatch::applyToItems(ByteReader stored, ByteReader defaults, Bytes& out) const {
    const Items items = readItems(from_, stored);
    const FieldLayout& item = to_.members[items.index];
    const bool isArray = to_.type == Fields::Type::Array;
    if (!isArray) ByteWriter(out).varint(to_.type == Fields::Type::Variant ? items.index : items.count);
    for (std::uint64_t i = 0; i < (isArray ? to_.size : items.count); ++i) {
        const ByteSpan fallback = isArray ? readValue(item, defaults) : ByteSpan(item.defaults);
        if (i < items.count)
            sources[items.index].apply(readValue(items.layout, stored), fallback, out);
        else
            ByteWriter(out).raw(fallback);
    }
}

}  // namespace samestep::core
