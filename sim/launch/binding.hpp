// The inputs of one launch, placed in GM.
#pragma once

#include <set>

#include "models/global_memory.hpp"
#include "sim/launch/inputs.hpp"
#include "sim/launch/mirror.hpp"
#include "sim/npy.hpp"

namespace aicsim::sim {

// One of several devices.
struct Rank {
    int number = 0;
    const models::Buffer* context = nullptr;  // none unless ranks were asked for
};

class Binding {
public:
    // Reads the files. Throws std::runtime_error with the cause.
    Binding(const Signature& signature, const Inputs& inputs, models::GlobalMemory& gm, Rank rank = {});

    [[nodiscard]] const Signature& signature() const { return signature_; }
    [[nodiscard]] const Inputs& inputs() const { return inputs_; }
    [[nodiscard]] models::GlobalMemory& gm() const { return gm_; }

    // By the user, and not by exploration.
    [[nodiscard]] bool is_given(const InputKey& key) const { return inputs_.parsed.contains(key); }
    [[nodiscard]] bool is_scalar(size_t slot) const;
    // Whether it points to the rank's CommContext.
    [[nodiscard]] bool is_context(size_t slot) const;
    [[nodiscard]] bool has_peers() const { return rank_.context != nullptr; }
    // The bits of a scalar, with an integer's sign extended, or the address of a buffer.
    uint64_t word(size_t slot);
    // Null unless the slot was given a file.
    [[nodiscard]] const NpyHeader* header(size_t slot) const;
    [[nodiscard]] std::optional<size_t> slot_of(const models::Buffer& buffer) const;

    // Notes that the launch has used a number which no file gave.
    void consult(const InputKey& key) {
        if (!is_set_by_rank(key.slot)) consulted_.insert(key);
    }
    void consult_bytes(size_t slot, const models::Buffer& buffer, uint64_t address, uint64_t bytes);
    [[nodiscard]] const std::set<InputKey>& consulted() const { return consulted_; }
    void note_descriptor_read(size_t slot) { descriptors_read_.insert(slot); }
    [[nodiscard]] const std::set<size_t>& descriptors_read() const { return descriptors_read_; }
    // Of the invented buffers, by slot, as far as they are known.
    [[nodiscard]] std::map<size_t, isa::Type> element_types() const;
    // Those of the inputs' addresses through which the launch has reached memory.
    [[nodiscard]] std::set<InputKey> followed_addresses() const;

    // Each throws std::runtime_error with the cause.
    void write_back_arrays() const;
    void check_savable(size_t slot) const;
    void save(size_t slot, const std::string& path, const std::vector<uint64_t>& shape = {});

private:
    [[nodiscard]] bool is_set_by_rank(size_t slot) const;
    [[nodiscard]] std::string name_of(size_t slot) const;
    const models::Buffer& load(size_t slot, const std::string& path);
    const models::Buffer& invent(size_t slot);

    const Signature& signature_;
    const Inputs& inputs_;
    models::GlobalMemory& gm_;
    Rank rank_;
    std::vector<const models::Buffer*> buffers_;  // by slot
    std::map<size_t, NpyHeader> headers_;
    std::map<const std::byte*, Mirror> mirrors_;
    std::map<size_t, uint64_t> offsets_;  // of slots that point into a mirror
    std::set<InputKey> consulted_;
    std::set<size_t> descriptors_read_;
    std::vector<uint64_t> bytes_consulted_;  // by slot
    std::map<InputKey, const models::Buffer*> pointees_;
};

}  // namespace aicsim::sim
