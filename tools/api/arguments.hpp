// The API's arguments as the inputs of a launch.
#pragma once

#include "aicsim/aicsim.hpp"
#include "sim/launch/inputs.hpp"

namespace aicsim::api {

class PlacedArguments {
public:
    // Copies vectors to GM. Throws std::runtime_error with the cause.
    PlacedArguments(const sim::Signature& signature, const std::vector<Argument>& arguments);

    [[nodiscard]] const sim::Inputs& inputs() const { return inputs_; }
    void copy_back() const;

private:
    void* place(const Argument& argument);

    const std::vector<Argument>& arguments_;
    sim::Inputs inputs_;
    std::map<void*, std::shared_ptr<void>>
        copies_;  // by the vector's data, so that one given twice is one buffer
};

}  // namespace aicsim::api
