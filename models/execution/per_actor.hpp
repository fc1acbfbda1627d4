// What an observer keeps for each actor that is running.
#pragma once

#include <memory>
#include <vector>

#include "isa/vocabulary.hpp"

namespace aicsim::models {

template <class State>
class PerActor {
public:
    State& operator[](isa::ActorId actor) {
        const size_t index = isa::index_of(actor);
        return index < states_.size() && states_[index] ? *states_[index] : add(index);
    }
    void erase(isa::ActorId actor) {
        if (isa::index_of(actor) < states_.size()) states_[isa::index_of(actor)].reset();
    }

private:
    [[gnu::noinline]] State& add(size_t index) {
        if (index >= states_.size()) states_.resize(index + 1);
        states_[index] = std::make_unique<State>();
        return *states_[index];
    }

    std::vector<std::unique_ptr<State>> states_;
};

}  // namespace aicsim::models
