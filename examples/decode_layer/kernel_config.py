"""One decode step of a small transformer layer, laid out as PyPTO lays out a build folder."""

RUNTIME_CONFIG = {"runtime": "tensormap_and_ringbuffer"}
ORCHESTRATION = {"source": "decode.cpp", "function_name": "aicpu_orchestration_entry"}
KERNELS = [
    {"func_id": 0, "source": "kernels/matmul.cpp", "core_type": "aic"},
    {"func_id": 1, "source": "kernels/rms_norm.cpp", "core_type": "aiv"},
    {"func_id": 2, "source": "kernels/softmax.cpp", "core_type": "aiv"},
    {"func_id": 3, "source": "kernels/swiglu.cpp", "core_type": "aiv"},
    {"func_id": 4, "source": "kernels/add.cpp", "core_type": "aiv"},
]
