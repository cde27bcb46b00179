#pragma once

#include <samestep/history.hpp>

#include "core/src/store/table.hpp"

#include <memory>

namespace samestep::core {

struct SnapshotData {
    explicit SnapshotData(std::shared_ptr<PageStore> owner) : store(std::move(owner)) {}
    ~SnapshotData() { clear(); }
    SnapshotData(const SnapshotData&) = delete;
    SnapshotData& operator=(const SnapshotData&) = delete;

    void clear() {
        for (const TableBase::Version& version : tables) store->release(version.root);
        tables.clear();
    }

    std::shared_ptr<PageStore> store;
    std::vector<TableBase::Version> tables;
    /// The keys from `ShapeRegistry::pin`.
    std::shared_ptr<const std::vector<std::uint64_t>> shapes;
    Bytes game;
    Tick tick = 0;
    std::uint64_t revision = 0;
};

}  // namespace samestep::core
