// The inputs that may be varied, and how far.
#pragma once

#include <set>

#include "isa/numbers/floats.hpp"
#include "sim/explore/decisions.hpp"
#include "sim/launch/inputs.hpp"
#include "sim/launch/settings.hpp"

namespace aicsim::sim {

// How a launch differs from the first.
struct Choice {
    std::map<InputKey, int64_t> values;  // of a float, its bits
    std::optional<int> blocks;
    std::set<size_t> nulls;  // by slot

    [[nodiscard]] size_t changes() const { return values.size() + nulls.size() + (blocks ? 1 : 0); }
    auto operator<=>(const Choice&) const = default;
};

class Space {
public:
    // Throws std::runtime_error for an argument or a range that the kernel cannot take.
    Space(const Signature& signature, const Settings& settings);

    [[nodiscard]] const Signature& signature() const { return *signature_; }
    [[nodiscard]] Inputs inputs(const Choice& choice) const;
    // What `aicsim run` must be given, besides the user's own settings, to make that launch.
    [[nodiscard]] Arguments changed_arguments(const Choice& choice) const;
    // The choice that gives these arguments, as far as they are free.
    [[nodiscard]] Choice choice_of(const Arguments& arguments) const;

    [[nodiscard]] isa::Type type_of(const InputKey& key) const;
    [[nodiscard]] bool is_real(const InputKey& key) const { return isa::is_float(type_of(key)); }
    // Whether only the kernel's use of it says what its bits mean.
    [[nodiscard]] bool is_untyped(const InputKey& key) const;
    [[nodiscard]] Wide value(const Choice& choice, const InputKey& key) const;
    [[nodiscard]] std::string text(const Choice& choice, const InputKey& key) const;

    // The bytes of its buffer that an element or a member takes up. Anything else takes none.
    [[nodiscard]] std::pair<uint64_t, uint64_t> span_of(const InputKey& key) const;

    [[nodiscard]] bool is_free(const InputKey& key) const;
    // What to vary, of the inputs that a launch used.
    [[nodiscard]] std::vector<InputKey> knobs_among(const std::set<InputKey>& consulted) const;
    [[nodiscard]] bool may_be_null(size_t slot) const;
    // Null unless the user declared one.
    [[nodiscard]] const Range* range(const InputKey& key) const;

    // Each gives the choice with the nearest value that the input can take. The first keeps an integer
    // modest, and the second cuts it to its type's bits.
    [[nodiscard]] Choice with(Choice choice, const InputKey& key, Wide value) const;
    [[nodiscard]] Choice with_bits(Choice choice, const InputKey& key, Wide value) const;
    [[nodiscard]] Choice with_real(Choice choice, const InputKey& key, double value) const;
    // Declared, or such that sums and small multiples of it stay positive and within 32 bits.
    [[nodiscard]] bool is_modest(const InputKey& key, Wide value) const;
    [[nodiscard]] bool is_modest(const Choice& choice) const;

    // The space in which the declared inputs are held as the choice has them.
    [[nodiscard]] Space holding_declared(const Choice& choice) const;
    // The same space, whose first launch has the choice's values.
    [[nodiscard]] Space starting_from(const Choice& choice) const;
    // Likewise with the values of a recorded launch. Its buffers get no sizes, since their lengths will vary.
    [[nodiscard]] Space starting_from_given(Arguments arguments) const;
    // The space in which a 64-bit integer points to an invented buffer.
    [[nodiscard]] Space taking_as_address(const InputKey& key) const;
    // An untyped buffer has the type of its first access, in the first launch that makes one.
    void learn_types(const std::map<size_t, isa::Type>& by_slot) {
        types_.insert(by_slot.begin(), by_slot.end());
    }

    [[nodiscard]] bool has_declared() const { return !ranges_.empty() || !other_blocks_.empty(); }
    // Whether the user has said anything of the inputs, and the choice changes only what they let vary.
    [[nodiscard]] bool is_vouched_for(const Choice& choice) const;

    // Empty if nobody has said.
    [[nodiscard]] std::optional<int> blocks(const Choice& choice) const {
        return choice.blocks ? choice.blocks : blocks_;
    }
    [[nodiscard]] bool invents_blocks(const Choice& choice) const { return choice.blocks && !blocks_; }
    [[nodiscard]] const std::vector<int>& other_blocks() const { return other_blocks_; }

private:
    [[nodiscard]] Number number_of(const InputKey& key, int64_t value) const;
    [[nodiscard]] std::optional<Wide> known_value(const Choice& choice, const InputKey& key) const;
    [[nodiscard]] bool is_given(const InputKey& key) const;
    [[nodiscard]] bool overlap(const InputKey& a, const InputKey& b) const;
    void declare(const std::string& name, const Range& range);
    void invent_tables_of_offsets();
    void invent_tiling();

    const Signature* signature_;
    Inputs given_;
    Inputs first_;  // also what a range moves off its invented value
    std::map<InputKey, Range> ranges_;
    std::map<size_t, isa::Type> types_;
    // By slot. They start at 0 and never fall, so only their step varies.
    std::set<size_t> tables_of_offsets_;
    std::optional<int> blocks_;
    std::vector<int> other_blocks_;
};

}  // namespace aicsim::sim
