#include "isa/sharing/signals.hpp"

#include "isa/registry.hpp"

namespace aicsim::isa {
namespace {

using pto::comm::WaitCmp;

constexpr uint64_t kMostSignalWords = 1 << 20;

Access access_to(const Region& words, Access::Kind kind) {
    return {.region = words, .kind = kind, .type = Type::I32, .operand = 0, .alignment = sizeof(int32_t)};
}

Region all_words(const Call& call) {
    const Tensor signal = call.tensor(0);
    Region words = first_word(call);
    for (int axis = abi::kTensorRank - 1; axis >= 0; --axis) {
        words = words.repeated(signal.shape[axis], signal.stride[axis] * int64_t{sizeof(int32_t)});
    }
    if (words.bytes() > kMostSignalWords * sizeof(int32_t)) call.unsupported("on more than a million words");
    return words;
}

bool compare(int32_t word, WaitCmp test, int32_t value) {
    const std::array outcomes{word == value, word != value, word > value,
                              word >= value, word < value,  word <= value};
    return index_of(test) < outcomes.size() && outcomes.at(index_of(test));
}

std::function<bool(const Memory&)> all_compare(const Region& words, WaitCmp test, int32_t value) {
    return [=](const Memory& memory) {
        bool all = true;
        words.for_each_run([&](uint64_t address, uint64_t bytes) {
            for (uint64_t offset = 0; all && offset < bytes; offset += sizeof(int32_t)) {
                all = compare(memory.load<int32_t>(Space::Gm, address + offset), test, value);
            }
        });
        return all;
    };
}

void flush_lines(const Call& call, const Region& words) {
    words.for_each_run([&](uint64_t address, uint64_t bytes) {
        for (uint64_t line = address - address % kCacheLineBytes; line < address + bytes;
             line += kCacheLineBytes) {
            call.emit({.opcode = Opcode::FlushLine, .hidden = true, .address = line});
        }
    });
}

// The pipes drain only after the signal, so it does not cover a store that is still in flight.
void lower_notify(Call& call) {
    const Region word = first_word(call);
    const auto value = static_cast<int32_t>(call.integer(1));
    flush_lines(call, word);
    if (call.option("NotifyOp", pto::comm::NotifyOp::Set) == pto::comm::NotifyOp::AtomicAdd) {
        add_atomically(call, word, value);
    } else {
        Access store = access_to(word, Access::Kind::Write);
        store.cached = true;
        call.emit({.accesses = {store},
                   .execute = [&](const Memory& memory) { memory.store(Space::Gm, word.begin(), value); }});
    }
    flush_lines(call, word);
    emit_hidden(call, Opcode::DataBarrier);
    call.emit_hidden_barrier_all();
}

void lower_wait(Call& call) {
    const Region words = all_words(call);
    flush_lines(call, words);
    await_words(call, words, call.option("WaitCmp", WaitCmp::EQ), static_cast<int32_t>(call.integer(1)));
}

void lower_test(Call& call) {
    const Region words = all_words(call);
    const auto holds =
        all_compare(words, call.option("WaitCmp", WaitCmp::EQ), static_cast<int32_t>(call.integer(1)));
    flush_lines(call, words);
    call.emit({.accesses = {access_to(words, Access::Kind::Poll)},
               .execute = [&](const Memory& memory) { call.result = holds(memory) ? 1 : 0; }});
}

const Registration kRegistered{polling("TNOTIFY", lower_notify), polling("TWAIT", lower_wait),
                               polling("TTEST", lower_test)};

}  // namespace

Region first_word(const Call& call) {
    const Tensor signal = call.tensor(0);
    if (signal.type != Type::I32) call.unsupported("on words other than int32");
    return {Space::Gm, signal.address, sizeof(int32_t)};
}

// An instruction on S has finished when `emit` returns.
int32_t add_atomically(const Call& call, const Region& word, int32_t value) {
    uint32_t before = 0;
    call.emit({.accesses = {access_to(word, Access::Kind::Atomic)}, .execute = [&](const Memory& memory) {
                   before = memory.load<uint32_t>(Space::Gm, word.begin());
                   memory.store(Space::Gm, word.begin(), before + static_cast<uint32_t>(value));
               }});
    return static_cast<int32_t>(before);
}

void await_words(const Call& call, const Region& words, WaitCmp test, int32_t value) {
    call.emit({.opcode = Opcode::Poll,
               .accesses = {access_to(words, Access::Kind::Poll)},
               .ready = all_compare(words, test, value)});
}

}  // namespace aicsim::isa
