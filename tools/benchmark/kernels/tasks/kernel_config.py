ORCHESTRATION = {"source": "chains.cpp", "function_name": "aicpu_orchestration_entry"}
KERNELS = [{"func_id": 0, "source": "empty.cpp", "core_type": "aiv"}]
