// What `kernel<<<configuration>>>(arguments)` is rewritten to.
#pragma once

namespace aicsim::launch {

template <class Call>
struct Kernel {
    Call call;

    template <class... Configuration>
    Call on(Configuration... /*configuration*/) const {
        return call;
    }
};

template <class Call>
Kernel<Call> kernel(Call call) {
    return {call};
}

}  // namespace aicsim::launch

#define AICSIM_KERNEL(...) ::aicsim::launch::kernel([](auto... arguments) { __VA_ARGS__(arguments...); })
