// One decode step of a transformer layer, for 16 sequences that share a context of 64 tokens.
//
//     aicsim program examples/decode_layer
//     aicsim program examples/decode_layer -D FORGET_A_WRITE    # its twin, which lacks one dependency
#include "pto_orchestration_api.h"

namespace {

enum Kernel { kMatmul, kRmsNorm, kSoftmax, kSwiglu, kAdd };
enum Weight { kQuery, kOutput, kGate, kUp, kDown };

constexpr uint32_t kBatch = 16, kHidden = 128, kContext = 64, kHeads = 4;
constexpr uint32_t kBand = 32;  // the width of a head, and of what one matmul task makes

ChipTensor allocate(uint32_t columns) {
    const uint32_t shape[] = {kBatch, columns};
    const TaskOutputTensors made = alloc_tensors(TensorCreateInfo(shape, 2, DataType::FLOAT32));
    return made.get_ref(0);
}

ChipTensor part(const ChipTensor& whole, uint32_t row, uint32_t column, uint32_t rows, uint32_t columns) {
    const uint32_t shape[] = {rows, columns}, offsets[] = {row, column};
    return whole.view(shape, offsets);
}

ChipTensor band(const ChipTensor& whole, uint32_t column) {
    return part(whole, 0, column, whole.shapes[0], kBand);
}

void multiply(const ChipTensor& a, const ChipTensor& b, const ChipTensor& product) {
    for (uint32_t column = 0; column < product.shapes[1]; column += kBand) {
        const ChipTensor from = band(b, column), to = band(product, column);
        CoreTaskArgs task;
        task.add_input(a, from);
        task.add_output(to);
        rt_submit_aic_task(kMatmul, task);
    }
}

template <class... Inputs>
ChipTensor apply(Kernel kernel, const ChipTensor& result, const Inputs&... inputs) {
    CoreTaskArgs task;
    task.add_input(inputs...);
    task.add_output(result);
    rt_submit_aiv_task(kernel, task);
    return result;
}

void softmax_in_place(const ChipTensor& scores, bool is_declared) {
    CoreTaskArgs task;
    if (is_declared) {
        task.add_inout(scores);
    } else {
        task.add_input(scores);
    }
    rt_submit_aiv_task(kSoftmax, task);
}

#ifdef FORGET_A_WRITE
constexpr uint32_t kDeclaredHeads = kHeads - 1;
#else
constexpr uint32_t kDeclaredHeads = kHeads;
#endif

ChipTensor attend(const ChipTensor& query, const ChipTensor& keys, const ChipTensor& values) {
    const ChipTensor attended = allocate(kHidden);
    for (uint32_t head = 0; head < kHeads; ++head) {
        PTO2_SCOPE() {
            const uint32_t first = head * kBand;
            const ChipTensor scores = allocate(kContext);
            multiply(band(query, first), part(keys, first, 0, kBand, kContext), scores);
            softmax_in_place(scores, head < kDeclaredHeads);
            multiply(scores, band(values, first), band(attended, first));
        }
    }
    return attended;
}

}  // namespace

extern "C" PTO2OrchestrationConfig aicpu_orchestration_config(const ChipTaskArgs& /*arguments*/) {
    return {5};
}

extern "C" void aicpu_orchestration_entry(const ChipTaskArgs& arguments) {
    const ChipTensor& x = arguments.tensor(0).ref();
    const ChipTensor& keys = arguments.tensor(1).ref();
    const ChipTensor& values = arguments.tensor(2).ref();
    const ChipTensor& weights = arguments.tensor(3).ref();
    const ChipTensor& out = arguments.tensor(4).ref();
    const auto project = [&](const ChipTensor& input, Weight which) {
        const ChipTensor product = allocate(kHidden);
        multiply(input, part(weights, which * kHidden, 0, kHidden, kHidden), product);
        return product;
    };

    const ChipTensor query = project(apply(kRmsNorm, allocate(kHidden), x), kQuery);
    const ChipTensor attention = project(attend(query, keys, values), kOutput);
    const ChipTensor residual = apply(kAdd, allocate(kHidden), x, attention);

    const ChipTensor normed = apply(kRmsNorm, allocate(kHidden), residual);
    const ChipTensor gate = project(normed, kGate);
    const ChipTensor up = project(normed, kUp);
    const ChipTensor down = project(apply(kSwiglu, allocate(kHidden), gate, up), kDown);
    apply(kAdd, out, residual, down);
}
